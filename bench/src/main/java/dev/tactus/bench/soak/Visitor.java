package dev.tactus.bench.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.bench.load.Line;
import dev.tactus.bench.plugin.Parlour;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;

/** A good client. In each visit a new guest plays, drops, resumes, plays again and leaves. */
final class Visitor {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);
  private static final int MOVES = 4;
  private static final int MOST_THOUGHT_MILLIS = 600;
  private static final int SESSION = 1001;
  private static final int ROOMS = 1002;
  private static final int IN_ROOM = 1003;
  private static final int LUA_SERVICE = 2990;

  interface Dialer {
    Line dial() throws IOException;
  }

  private enum Exit {
    LEAVE_AND_LOG_OUT,
    LOG_OUT,
    VANISH
  }

  private final ObjectMapper json = new ObjectMapper();
  private final Dialer dialer;
  private final SplittableRandom random;
  private int index;
  private long lastPush;
  private long visits;
  private Duration longestWait = Duration.ZERO;

  Visitor(Dialer dialer, long seed) {
    this.dialer = dialer;
    this.random = new SplittableRandom(seed);
  }

  long visits() {
    return visits;
  }

  Duration longestWait() {
    return longestWait;
  }

  /** Throws if a request fails or is slow, or a push is lost. */
  void visit() throws IOException, InterruptedException {
    String token;
    String room;
    lastPush = 0;
    try (Line line = dial()) {
      Object guest = Map.of("method", "guest", "device", UUID.randomUUID().toString());
      token = call(line, SESSION, 2, guest).path("resume").asText();
      call(line, LUA_SERVICE, 1, Map.of());
      String kind = random.nextBoolean() ? Parlour.KIND : "lua-parlour";
      room = call(line, ROOMS, 1, Map.of("kind", kind)).path("room").asText();
      play(line);
    }
    think();
    try (Line line = dial()) {
      JsonNode resumed = call(line, SESSION, 3, Map.of("resume", token, "seq", lastPush));
      if (resumed.path("resync").asBoolean()) {
        throw new IOException("a resume lost its pushes");
      }
      play(line);
      Exit exit = Exit.values()[random.nextInt(Exit.values().length)];
      if (exit == Exit.LEAVE_AND_LOG_OUT) {
        call(line, ROOMS, 4, Map.of("room", room));
      }
      if (exit != Exit.VANISH) {
        call(line, SESSION, 4, Map.of());
      }
    }
    visits++;
  }

  private void play(Line line) throws IOException, InterruptedException {
    for (int move = 0; move < MOVES; move++) {
      think();
      int amount = random.nextInt(1000);
      JsonNode answer = call(line, IN_ROOM, Parlour.ADD, amount);
      if (answer.asInt(-1) != amount) {
        throw new IOException("the move " + amount + " was answered with " + answer);
      }
    }
  }

  private void think() throws InterruptedException {
    Thread.sleep(random.nextInt(MOST_THOUGHT_MILLIS));
  }

  private Line dial() throws IOException {
    long began = System.nanoTime();
    Line line = dialer.dial();
    noteWait("a connection", began);
    return line;
  }

  private JsonNode call(Line line, int type, int action, Object data) throws IOException {
    ObjectNode request = json.valueToTree(Map.of("type", type, "action", action, "data", data));
    long began = System.nanoTime();
    line.send(request.put("index", ++index).toString());
    JsonNode reply = awaitReply(line);
    if (reply.path("code").asInt() != 200 || reply.path("index").asInt() != index) {
      throw new IOException(request + " got " + reply);
    }
    noteWait(request.toString(), began);
    return reply.path("data");
  }

  private JsonNode awaitReply(Line line) throws IOException {
    while (true) {
      JsonNode message = json.readTree(line.await());
      if (message.has("code")) {
        return message;
      }
      if (message.has("seq") && message.path("seq").asLong() != ++lastPush) {
        throw new IOException("push " + lastPush + " was due, and " + message + " came");
      }
    }
  }

  private void noteWait(String what, long began) throws IOException {
    Duration wait = Duration.ofNanos(System.nanoTime() - began);
    if (wait.compareTo(LONGEST_WAIT) > 0) {
      throw new IOException(what + " waited for " + wait.toMillis() + " ms");
    }
    if (wait.compareTo(longestWait) > 0) {
      longestWait = wait;
    }
  }
}
