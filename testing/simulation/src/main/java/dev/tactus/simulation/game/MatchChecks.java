package dev.tactus.simulation.game;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.room.RoomClosed;
import dev.tactus.simulation.backend.MemoryBackend;
import dev.tactus.simulation.world.EventQueue;
import dev.tactus.simulation.world.NodeProcess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Checks that all which players and services learn of a match fits one history, which its game
 * ends.
 */
public final class MatchChecks {
  /** The lease that a node had when it wrote an entry. */
  private record Author(int node, Optional<String> lease) {}

  private static final class Known {
    final NavigableMap<Integer, String> seen = new TreeMap<>();
    final Map<Board.Entry, Author> authors = new HashMap<>();
    boolean isClosing;
    boolean mayBeLeft;
    @Nullable List<String> outcome;
  }

  private final EventQueue events;
  private final MemoryBackend backend;
  private final PaymentChecks payments;
  private final Map<String, Known> rooms = new TreeMap<>();
  private final Map<String, List<String>> roomsByName = new HashMap<>();

  MatchChecks(EventQueue events, MemoryBackend backend, PaymentChecks payments) {
    this.events = events;
    this.backend = backend;
    this.payments = payments;
  }

  static String receiptFor(String room) {
    return "close of " + room;
  }

  private Known of(String room) {
    return rooms.computeIfAbsent(room, first -> new Known());
  }

  /** The game calls this in replays too, so only the first call counts. */
  void onWritten(String room, Board.Entry entry) {
    int node = requireNonNull(NodeProcess.current()).id;
    of(room).authors.putIfAbsent(entry, new Author(node, backend.leaseHolder(node)));
  }

  void onInput(String room, long expected, long number) {
    if (number != expected) {
      events.fail("room " + room + " applies input " + number + " in place of " + expected);
    }
  }

  void onClosing(String room) {
    of(room).isClosing = true;
  }

  /** Whether the game has had its last hook, in a step that may not be recorded yet. */
  public boolean isClosing(String room) {
    return of(room).isClosing;
  }

  /** Whether the node that wrote this entry has been lost, perhaps before it could push it. */
  public boolean mayBeLost(String room, int index) {
    return of(room).authors.entrySet().stream()
        .filter(written -> written.getKey().index() == index)
        .map(Map.Entry::getValue)
        .anyMatch(
            author ->
                author.lease().isEmpty()
                    || !author.lease().equals(backend.leaseHolder(author.node())));
  }

  /** A player has been shown this entry. */
  public void onSeen(String room, Board.Entry entry) {
    String before = of(room).seen.putIfAbsent(entry.index(), entry.text());
    if (before != null && !before.equals(entry.text())) {
      events.fail(
          "room %s has undone entry %d: '%s' is now '%s'"
              .formatted(room, entry.index(), before, entry.text()));
    } else if (entry.text().startsWith(TestRoom.LEFT) && !of(room).mayBeLeft) {
      events.fail(
          "room "
              + room
              + " has taken the seat of a player who was there in time: "
              + entry.text());
    }
  }

  /** A player has been shown this state. */
  public void onSeen(String room, Board board) {
    onSeen(room, board.entries());
    List<String> named = roomsByName.computeIfAbsent(board.name(), first -> new ArrayList<>());
    if (!board.name().isEmpty() && !named.contains(room)) {
      if (!isClosing(room) && !named.stream().allMatch(this::isClosing)) {
        events.fail(
            "two live owners: the key '"
                + board.name()
                + "' has room "
                + room
                + " beside one of "
                + named);
      }
      named.add(room);
    }
  }

  private void onSeen(String room, List<String> entries) {
    for (int index = 0; index < entries.size(); index++) {
      onSeen(room, new Board.Entry(index, entries.get(index)));
    }
  }

  public boolean isReported(String room) {
    return of(room).outcome != null;
  }

  /** A player of this room is about to leave by choice. */
  public void expectLeave(String room) {
    of(room).mayBeLeft = true;
  }

  void onReported(RoomClosed report) {
    String room = report.room();
    JsonNode outcome = report.outcome();
    // A room closes by its kind's own rule if nobody comes, as when its maker's node is killed.
    boolean isUnused = report.reason().equals("empty") && report.players().isEmpty();
    if (!isUnused && !report.reason().equals("finished")) {
      events.fail("room " + room + " has ended as '" + report.reason() + "', and not by its game");
    }
    List<String> entries = new ArrayList<>();
    if (outcome != null) {
      outcome.path("entries").forEach(entry -> entries.add(entry.asText()));
    }
    of(room).outcome = entries;
    onSeen(room, entries);
  }

  void checkAtEnd() {
    for (long gameId : backend.matches()) {
      String room = Long.toUnsignedString(gameId);
      List<String> outcome = of(room).outcome;
      payments.expect(receiptFor(room));
      if (outcome == null) {
        events.fail("the close of room " + room + " is never reported");
      } else {
        checkOrder(room, outcome);
        outcome.stream()
            .filter(entry -> entry.startsWith(TestRoom.MOVE))
            .forEach(move -> payments.expect(TestRoom.rewardFor(room, move)));
      }
    }
    rooms.forEach(
        (room, known) -> {
          if (!known.seen.isEmpty()
              && (known.outcome == null || known.seen.lastKey() >= known.outcome.size())) {
            events.fail(
                "room " + room + " has ended without entries that a player saw: " + known.seen);
          }
        });
  }

  /**
   * Each move is there once, and each service's messages are in the order in which it sent them.
   */
  public void checkOrder(String room, List<String> entries) {
    Set<String> moves = new HashSet<>();
    Map<String, Integer> lastLetters = new HashMap<>();
    for (String entry : entries) {
      if (entry.startsWith(TestRoom.MOVE)) {

        if (!moves.add(entry)) {
          events.fail("room " + room + " has applied '" + entry + "' twice");
        }
      } else if (entry.startsWith(TestRoom.LETTER)) {
        String[] words = entry.split(" ", -1);
        int number = Integer.parseInt(words[2]);
        if (requireNonNullElse(lastLetters.put(words[1], number), 0) >= number) {
          events.fail("room " + room + " has got a service's messages out of order: " + entries);
        }
      }
    }
  }
}
