package dev.tactus.bench.chaos;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.bench.load.Caller;
import dev.tactus.bench.plugin.LongTally;
import dev.tactus.bench.plugin.Tally;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Plays one match after another, and remembers all that each has shown. It logs in again whenever
 * it must.
 */
final class Bot implements Runnable {
  /** A long match is the bot's only one, and lasts until the bot is dismissed. */
  record Game(String kind, Object options, boolean isLong) {
    static Game shortOne(int bot) {
      return new Game(bot % 2 == 0 ? Tally.BY_TURNS : Tally.TICKING, Map.of(), false);
    }

    static Game longOne(LongTally.Options costs) {
      return new Game(LongTally.KIND, costs, true);
    }

    /** Each reply lists all the moves, so a long match has fewer a second. */
    int mostThoughtMillis() {
      return isLong ? 300 : 60;
    }
  }

  /** The moves that each room showed last. */
  final Map<String, List<Integer>> seen = new ConcurrentHashMap<>();

  final Queue<String> complaints = new ConcurrentLinkedQueue<>();
  final AtomicLong moves = new AtomicLong();

  private final String device;
  private final Game game;
  private final Supplier<Server> gate;
  private final SplittableRandom random;
  private volatile boolean isDismissed;
  private String room = "";

  Bot(int number, Game game, Supplier<Server> gate, SplittableRandom random) {
    this.device = "the device of bot " + number;
    this.game = game;
    this.gate = gate;
    this.random = random;
  }

  static List<Integer> numbersOf(JsonNode list) {
    return list.valueStream().map(JsonNode::asInt).toList();
  }

  static boolean continues(List<Integer> later, List<Integer> earlier) {
    return later.size() >= earlier.size() && later.subList(0, earlier.size()).equals(earlier);
  }

  void dismiss() {
    isDismissed = true;
  }

  @Override
  public void run() {
    while (think()) {
      Server current = gate.get();
      if (current.isServing()) {
        playAt(current.port());
      }
    }
  }

  private boolean think() {
    LockSupport.parkNanos(
        TimeUnit.MILLISECONDS.toNanos(1L + random.nextInt(game.mostThoughtMillis())));
    boolean hasToFinish = game.isLong() && !room.isEmpty();
    return (!isDismissed || hasToFinish) && !Thread.currentThread().isInterrupted();
  }

  private void playAt(int port) {
    try (Caller caller = new Caller(port)) {
      JsonNode login =
          caller.ask(
              Map.of(
                  "type", 1001, "action", 2, "data", Map.of("method", "guest", "device", device)));
      while (isAccepted(login) && think()) {
        if (room.isEmpty()) {
          create(caller);
        } else if (isDismissed && game.isLong()) {
          finish(caller);
        } else {
          move(caller);
        }
      }
    } catch (IOException expected) {
      // The gate has gone, or is frozen.
    }
  }

  private void create(Caller caller) throws IOException {
    Map<String, Object> data = Map.of("kind", game.kind(), "options", game.options());
    JsonNode reply = caller.ask(Map.of("type", 1002, "action", 2, "data", data));
    // A gate that has just started knows a kind only once it has met a game node.
    if (!reply.path("reason").asText().equals("no_kind") && isAccepted(reply)) {
      room = reply.path("data").path("room").asText();
      seen.put(room, List.of());
    }
  }

  private void move(Caller caller) throws IOException {
    int number = random.nextInt();
    JsonNode reply =
        caller.ask(Map.of("type", 1003, "action", Tally.MOVE, "room", room, "data", number));
    if (Set.of("no_room", "no_seat").contains(reply.path("reason").asText())) {
      if (game.isLong()) {
        complaints.add("in the middle of its match, " + device + " got " + reply);
      }
      room = "";
    } else if (isAccepted(reply)) {
      List<Integer> shown = numbersOf(reply.path("data"));
      List<Integer> before = requireNonNull(seen.put(room, shown));
      if (!continues(shown, before) || shown.indexOf(number) != shown.size() - 1) {
        complaints.add(
            "room %s showed %s, and after the move %d, %s".formatted(room, before, number, shown));
      }
      moves.incrementAndGet();
    }
  }

  private void finish(Caller caller) throws IOException {
    JsonNode reply = caller.ask(Map.of("type", 1003, "action", LongTally.FINISH, "room", room));
    if (isAccepted(reply)) {
      room = "";
    }
  }

  /** Only 503 and 504 are acceptable failures during a fault. */
  private boolean isAccepted(JsonNode reply) {
    int code = reply.path("code").asInt();
    if (code != 200 && code != 503 && code != 504) {
      complaints.add(device + " got " + reply);
    }
    return code == 200;
  }
}
