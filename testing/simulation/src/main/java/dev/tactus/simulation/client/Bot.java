package dev.tactus.simulation.client;

import dev.tactus.core.lobby.RoomCodes;
import dev.tactus.core.session.Protocol;
import dev.tactus.simulation.cluster.Cluster;
import dev.tactus.simulation.game.Board;
import dev.tactus.simulation.game.Checks;
import dev.tactus.simulation.game.TestGame;
import dev.tactus.simulation.world.EventQueue;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A player who joins matches in each way that there is, plays them to their end, and makes
 * payments.
 */
public final class Bot {
  /** After this long without an answer, a player tries another gate. */
  private static final Duration PATIENCE = Duration.ofSeconds(4);

  private static final List<String> WORLDS = List.of("north", "south");
  private static final List<String> GUILDS = List.of("red", "green", "blue");

  /** What a player must have done, since some moment, to show that everything plays. */
  private enum Deed {
    JOIN,
    MOVE,
    DONATE,
    DEPOSIT
  }

  public final Client client;

  private final EventQueue events;
  private final Checks checks;
  private final List<String> sharedCodes;
  private final boolean changesGates;
  private final Set<Deed> owed = EnumSet.noneOf(Deed.class);
  private final Set<String> moving = new HashSet<>();

  /** The index of the player's last move in each room. They move again once they have seen it. */
  private final Map<String, Integer> lastMoves = new HashMap<>();

  private boolean isJoining;
  private boolean isPaying;
  private boolean isFinishing;
  private long owedSince;
  private int lastNumber;

  /** {@code sharedCodes} is where the run's players tell each other the codes of private rooms. */
  public Bot(String name, Cluster cluster, List<String> sharedCodes, boolean changesGates) {
    this.client = new Client(name, cluster);
    this.events = cluster.events;
    this.checks = cluster.checks;
    this.sharedCodes = sharedCodes;
    this.changesGates = changesGates;
  }

  public void start() {
    client.sendInputs();
    client.connectAnywhere();
    act();
  }

  /**
   * The player is to do each thing once more, beginning now, and then only finish their matches.
   */
  public void proveAndFinish() {
    owed.addAll(EnumSet.allOf(Deed.class));
    owedSince = events.nanos();
    isFinishing = true;
  }

  public boolean hasFinished() {
    return owed.isEmpty()
        && !isJoining
        && !isPaying
        && client.isWelcomed()
        && client.seats.rooms().isEmpty();
  }

  private void act() {
    events.after(Duration.ofMillis(events.random.nextInt(100, isFinishing ? 300 : 900)), this::act);
    if (changesGates && client.waitingTime().compareTo(PATIENCE) > 0) {
      client.connectAnywhere();
    }
    if (!client.isWelcomed()) {
      return;
    }
    List<String> rooms = client.seats.rooms();
    rooms.forEach(this::move);
    boolean wantsRoom =
        isFinishing
            ? owed.contains(Deed.JOIN) || (owed.contains(Deed.MOVE) && rooms.isEmpty())
            : rooms.isEmpty() || (rooms.size() == 1 && events.oneIn(8));
    if (wantsRoom && !isJoining) {
      join();
    }
    if (!isPaying
        && (isFinishing
            ? owed.contains(Deed.DONATE) || owed.contains(Deed.DEPOSIT)
            : events.oneIn(3))) {
      pay(
          owed.contains(Deed.DEPOSIT) || (!isFinishing && events.oneIn(4))
              ? Deed.DEPOSIT
              : Deed.DONATE);
    }
  }

  /** Each reply goes to {@code onReply}, which says whether it has done the deed. */
  private void ask(Deed deed, CompletableFuture<Reply> answer, Predicate<Reply> onReply) {
    long sent = events.nanos();
    answer
        .thenAccept(
            reply -> {
              if (onReply.test(reply) && sent >= owedSince) {
                owed.remove(deed);
              }
            })
        .exceptionally(
            bug -> {
              events.fail("a bot threw " + bug, bug);
              return null;
            });
  }

  private String nextName() {
    return client.name + "-" + ++lastNumber;
  }

  private void move(String room) {
    int shown = client.seats.boardOf(room).map(board -> board.entries().size()).orElse(-1);
    if (shown <= lastMoves.getOrDefault(room, -1) || !moving.add(room)) {
      return;
    }
    ask(
        Deed.MOVE,
        client.request(Protocol.IN_ROOM, TestGame.MOVE, room, nextName()),
        reply -> {
          moving.remove(room);
          if (reply.isOk()) {
            int index = reply.data().path("index").asInt();
            lastMoves.put(room, index);
            checks.matches.onSeen(room, new Board.Entry(index, reply.data().path("text").asText()));
          } else {
            client.seats.onGone(room, reply);
          }
          return reply.isOk();
        });
  }

  private void join() {
    isJoining = true;
    String kind = events.pick(List.of(TestGame.RACE, TestGame.DUEL));
    int way = events.random.nextInt(4);
    if (way == 0) {
      visit(events.pick(WORLDS));
    } else if (way == 1 && !sharedCodes.isEmpty()) {
      String code = sharedCodes.remove(sharedCodes.size() - 1);
      enter(Protocol.JOIN, Map.of("code", code), RoomCodes.roomOf(code));
    } else if (way == 2) {
      enter(Protocol.JOIN_OR_CREATE, new Wanted(kind, new TestGame.Options("", 12), false), null);
    } else {
      enter(Protocol.CREATE, new Wanted(kind, new TestGame.Options(nextName(), 8), true), null);
    }
  }

  private void visit(String world) {
    ask(
        Deed.JOIN,
        client.request(TestGame.HALL, TestGame.VISIT, null, new TestGame.Options(world, 20)),
        reply -> {
          requireOk(reply);
          enter(Protocol.JOIN, Map.of("room", reply.data().asText()), reply.data().asText());
          return false;
        });
  }

  /** {@code room} is null if the node chooses it. */
  private void enter(int action, Object data, @Nullable String room) {
    ask(
        Deed.JOIN,
        client.request(Protocol.ROOMS, action, null, data),
        reply -> {
          isJoining = false;
          if (reply.isOk()) {
            client.seats.onJoined(reply.data().path("room").asText());
            if (reply.data().has("code")) {
              sharedCodes.add(reply.data().path("code").asText());
            }
          } else if (room != null && reply.reason().equals("no_room")) {
            client.seats.requireOver(room, reply);
          } else if (!reply.reason().equals("room_full") && !reply.reason().equals("no_room")) {
            requireOk(reply);
          }
          return reply.isOk();
        });
  }

  private void pay(Deed deed) {
    isPaying = true;
    String payment = "payment " + nextName();
    checks.payments.expect(payment);
    ask(
        deed,
        client.request(
            TestGame.HALL,
            deed == Deed.DONATE ? TestGame.DONATE : TestGame.DEPOSIT,
            null,
            new TestGame.Payment(payment, events.pick(GUILDS))),
        reply -> {
          isPaying = false;
          requireOk(reply);
          checks.payments.onAcknowledged(payment);
          return true;
        });
  }

  private void requireOk(Reply reply) {
    if (!reply.isOk()) {
      events.fail(client.name + " is refused: " + reply);
    }
  }

  @Override
  public String toString() {
    return client + " has yet to " + owed;
  }
}
