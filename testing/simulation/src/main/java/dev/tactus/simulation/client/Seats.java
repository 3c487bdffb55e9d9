package dev.tactus.simulation.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.StateDecoder;
import dev.tactus.core.session.Protocol;
import dev.tactus.simulation.game.Board;
import dev.tactus.simulation.game.MatchChecks;
import dev.tactus.simulation.world.EventQueue;
import io.fabric8.zjsonpatch.JsonPatch;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one client has been shown of its rooms. It checks each push against all the earlier ones.
 */
public final class Seats {
  private static final int UNKNOWN = -1;

  private static final class Seat {
    @Nullable JsonNode json;
    @Nullable Board board;
    int nextEntry = UNKNOWN;
    boolean isPaused;

    /**
     * A login also lists a room that the player was about to join, if that can't be asked in time.
     */
    boolean isConfirmed;

    /**
     * A resync ends with the room's whole state. Pushes to the earlier session may come before
     * that.
     */
    boolean awaitsResync;
  }

  private record Missed(String room, int index) {}

  private final String player;
  private final EventQueue events;
  private final MatchChecks checks;
  private final Map<String, Seat> seats = new TreeMap<>();

  private final Set<Missed> missed = new LinkedHashSet<>();

  private final List<String> results = new ArrayList<>();
  private final Set<String> ended = new TreeSet<>();
  private int pushes;

  Seats(String player, EventQueue events, MatchChecks checks) {
    this.player = player;
    this.events = events;
    this.checks = checks;
  }

  public List<String> rooms() {
    return List.copyOf(seats.keySet());
  }

  /** The state that the client shows, if it has had one. */
  public Optional<Board> boardOf(String room) {
    return Optional.ofNullable(seats.get(room)).map(seat -> seat.board);
  }

  public boolean isPaused(String room) {
    return seatIn(room).isPaused;
  }

  /** How many of the game's reliable pushes have come. */
  public int pushes() {
    return pushes;
  }

  /** The rooms whose outcomes have come, once for each push. */
  public List<String> results() {
    return List.copyOf(results);
  }

  /** A repeat gets its first answer, whose match may have ended since. */
  public void onJoined(String room) {
    if (!ended.contains(room)) {
      seatIn(room).isConfirmed = true;
    }
  }

  private Seat seatIn(String room) {
    return seats.computeIfAbsent(room, first -> new Seat());
  }

  /** The client has been told that it has no seat, which is true only once the match is over. */
  public void onGone(String room, Object how) {
    Seat seat = seats.remove(room);
    if (seat != null && seat.isConfirmed) {
      requireOver(room, how);
    }
  }

  public void requireOver(String room, Object how) {
    if (!checks.isClosing(room)) {
      events.fail(player + " is told that room " + room + " is gone, although it plays on: " + how);
    }
  }

  /** {@code isAfresh}: the client is told that it may have missed pushes. */
  void onWelcome(JsonNode listed, boolean isAfresh) {
    Set<String> rooms = new TreeSet<>();
    listed.forEach(room -> rooms.add(room.asText()));
    rooms().stream()
        .filter(room -> !rooms.contains(room))
        .forEach(room -> onGone(room, "the login doesn't list it"));
    rooms.forEach(this::seatIn);
    if (isAfresh) {
      missed.clear();
      for (Seat seat : seats.values()) {
        seat.nextEntry = UNKNOWN;
        seat.awaitsResync = true;
        seat.isPaused = false;
      }
    }
  }

  void onPush(String room, int type, int action, JsonNode data) {
    if (type == Protocol.IN_ROOM) {
      onEntry(room, new Board.Entry(data.path("index").asInt(), data.path("text").asText()));
    } else if (action == Protocol.STATE) {
      show(room, data.path("state"));
    } else if (action == Protocol.PATCH) {
      patch(room, data.path("patch"));
    } else if (action == Protocol.PAUSED && seats.containsKey(room)) {
      seatIn(room).isPaused = data.path("paused").asBoolean();
    } else if (action == Protocol.CLOSED) {
      if (data.has("outcome")) {
        results.add(room);
      }
      if (!data.path("kicked").asBoolean()) {
        ended.add(room);
      }
      onGone(room, data);
    }
  }

  void onState(StateDecoder.Update update) {
    if (update.isWhole() || seats.containsKey(update.room())) {
      show(update.room(), update.state());
    } else {
      requireOver(update.room(), "it has no seat for a delta");
    }
  }

  private void patch(String room, JsonNode patch) {
    Seat seat = seats.get(room);
    if (seat == null && checks.isClosing(room)) {
      return; // The reply that told of the close has passed the room's last pushes.
    }
    try {
      show(room, JsonPatch.apply(patch, requireNonNull(requireNonNull(seat).json)));
    } catch (RuntimeException unfit) {
      events.fail(
          player + " gets a patch that doesn't fit its state of room " + room + ": " + patch);
    }
  }

  private void show(String room, JsonNode json) {
    Seat seat = seatIn(room);
    Board before = seat.board;
    Board board = boardIn(json);
    seat.json = json;
    seat.board = board;
    seat.isConfirmed = true;
    seat.awaitsResync = false;
    if (!board.isWhole()) {
      events.fail(
          player + " has patched its way to a state that room " + room + " never had: " + board);
    } else if (before != null && board.build() < before.build()) {
      events.fail(
          "room " + room + " has gone back from build " + before.build() + " to " + board.build());
    } else if (before != null
        && (board.ticks() < before.ticks() || board.entries().size() < before.entries().size())) {
      events.fail(player + " sees room " + room + " go back from " + before + " to " + board);
    }
    checks.onSeen(room, board);
  }

  private static Board boardIn(JsonNode json) {
    List<String> entries = new ArrayList<>();
    json.path("entries").forEach(entry -> entries.add(entry.asText()));
    Map<String, Long> inputs = new TreeMap<>();
    json.path("inputs").forEachEntry((player, count) -> inputs.put(player, count.asLong()));
    return new Board(
        json.path("name").asText(),
        json.path("build").asInt(),
        json.path("ticks").asLong(),
        entries,
        inputs,
        json.path("ticksSeen").asLong(),
        json.path("checksum").asInt());
  }

  private void onEntry(String room, Board.Entry entry) {
    pushes++;
    checks.onSeen(room, entry);
    Seat seat = seats.get(room);
    if (seat == null) {
      missed.remove(new Missed(room, entry.index()));
      return;
    }
    if (seat.nextEntry != UNKNOWN) {
      if (entry.index() < seat.nextEntry) {
        events.fail(
            player
                + " gets push "
                + entry.index()
                + " of room "
                + room
                + " twice, or out of order");
      }
      IntStream.range(seat.nextEntry, entry.index())
          .forEach(index -> missed.add(new Missed(room, index)));
    }
    seat.nextEntry = seat.awaitsResync ? UNKNOWN : entry.index() + 1;
  }

  /**
   * A push that a node had not sent when it was lost is gone with it. Any other must come, or else
   * a resync.
   */
  public void checkAtEnd() {
    missed.stream()
        .filter(push -> !checks.mayBeLost(push.room(), push.index()))
        .forEach(
            push ->
                events.fail(
                    player
                        + " has missed reliable push "
                        + push.index()
                        + " of room "
                        + push.room()
                        + ", with no resync"));
  }
}
