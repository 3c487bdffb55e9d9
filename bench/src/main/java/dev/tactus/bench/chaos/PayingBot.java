package dev.tactus.bench.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.bench.load.Caller;
import dev.tactus.bench.plugin.CarelessRoom;
import dev.tactus.bench.plugin.Wallets;
import dev.tactus.bench.rig.Deployment;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Plays, gives and buys, and keeps its own books. Each request has a key, and is sent until it is
 * answered. After each new login it also repeats its last gift and purchase, as a client does that
 * isn't sure of them.
 */
final class PayingBot implements Runnable {
  private static final int MOST_THOUGHT_MILLIS = 40;

  private record Answered(Map<String, Object> request, JsonNode data) {}

  final Queue<String> complaints = new ConcurrentLinkedQueue<>();
  final AtomicLong moves = new AtomicLong();

  // These books may be read once the bot's thread has ended.
  final Map<String, List<JsonNode>> movesByRoom = new LinkedHashMap<>();
  final List<Wallets.Gift> gifts = new ArrayList<>();
  final List<String> purchases = new ArrayList<>();
  int repeats;

  private final String device;
  private final String kind;
  private final Deployment site;
  private final List<PayingBot> friends;
  private final SplittableRandom random;
  private final Map<Integer, Answered> lastByAction = new HashMap<>();
  private volatile String player = "";
  private volatile boolean isDismissed;
  private @Nullable Caller connection;
  private int keys;

  PayingBot(
      int number, String kind, Deployment site, List<PayingBot> friends, SplittableRandom random) {
    this.device = "the device of paying bot " + number;
    this.kind = kind;
    this.site = site;
    this.friends = friends;
    this.random = random;
  }

  /** Empty until it has logged in. */
  String player() {
    return player;
  }

  /** It finishes its match first. */
  void dismiss() {
    isDismissed = true;
  }

  @Override
  public void run() {
    try {
      while (!isDismissed) {
        JsonNode joined = ask(request(1002, 1, Map.of("kind", kind)));
        if (isAccepted(joined)) {
          play(joined.path("data").path("room").asText());
        }
      }
    } catch (InterruptedException ended) {
      complaints.add(device + " was stopped in the middle of a match of " + kind);
    } finally {
      hangUp();
    }
  }

  private void play(String room) throws InterruptedException {
    List<JsonNode> seen = movesByRoom.computeIfAbsent(room, id -> new ArrayList<>());
    while (true) {
      Map<String, Object> move = request(1003, CarelessRoom.MOVE, random.nextInt());
      move.put("room", room);
      JsonNode reply = ask(move);
      if (Set.of("no_room", "no_seat").contains(reply.path("reason").asText())) {
        return;
      } else if (isAccepted(reply)) {
        seen.add(reply.path("data"));
        moves.incrementAndGet();
      }
      switch (random.nextInt(4)) {
        case 0 -> give();
        case 1 -> buy();
        default -> {}
      }
    }
  }

  private void give() throws InterruptedException {
    String friend = friends.get(random.nextInt(friends.size())).player();
    Wallets.Gift gift = new Wallets.Gift(friend, random.nextInt(1, 100));
    if (!friend.isEmpty() && pay(Wallets.GIVE, gift) != null) {
      gifts.add(gift);
    }
  }

  /** It has just the one token, so a purchase that ran again would be refused. */
  private void buy() throws InterruptedException {
    boolean hasToken = pay(Wallets.EARN, Map.of()) != null;
    JsonNode item = hasToken ? pay(Wallets.BUY, Map.of()) : null;
    if (item != null) {
      purchases.add(item.asText());
    }
  }

  private @Nullable JsonNode pay(int action, Object data) throws InterruptedException {
    Map<String, Object> request = request(Wallets.TYPE, action, data);
    JsonNode reply = ask(request);
    if (!isAccepted(reply)) {
      return null;
    }
    lastByAction.put(action, new Answered(request, reply.path("data")));
    return reply.path("data");
  }

  private Map<String, Object> request(int type, int action, Object data) {
    return new HashMap<>(Map.of("type", type, "action", action, "data", data, "key", "k" + ++keys));
  }

  private JsonNode ask(Map<String, Object> request) throws InterruptedException {
    while (true) {
      try {
        return untilAnswered(connection == null ? logIn() : connection, request);
      } catch (IOException killed) {
        hangUp();
        think();
      }
    }
  }

  /** A 503 or a 504 is no answer. */
  private JsonNode untilAnswered(Caller caller, Map<String, Object> request)
      throws IOException, InterruptedException {
    JsonNode reply;
    do {
      think();
      reply = caller.ask(request);
    } while (Set.of(503, 504).contains(reply.path("code").asInt()));
    return reply;
  }

  private Caller logIn() throws IOException, InterruptedException {
    Server node = site.gate();
    if (!node.isServing()) {
      throw new IOException("the node is down");
    }
    Caller caller = new Caller(node.port());
    connection = caller;
    Map<String, String> guest = Map.of("method", "guest", "device", device);
    JsonNode login = untilAnswered(caller, Map.of("type", 1001, "action", 2, "data", guest));
    if (!isAccepted(login)) {
      throw new IOException("the login was refused");
    }
    player = login.path("data").path("player").asText();
    for (Answered first : lastByAction.values()) {
      JsonNode again = untilAnswered(caller, first.request());
      repeats++;
      if (!again.path("data").equals(first.data())) {
        complaints.add("%s got %s, and then %s".formatted(first.request(), first.data(), again));
      }
    }
    return caller;
  }

  private void hangUp() {
    try (Caller closing = connection) {
      connection = null;
    } catch (IOException alreadyBroken) {
      // The next request connects anew either way.
    }
  }

  private void think() throws InterruptedException {
    Thread.sleep(random.nextInt(1, MOST_THOUGHT_MILLIS));
  }

  private boolean isAccepted(JsonNode reply) {
    boolean isAccepted = reply.path("code").asInt() == 200;
    if (!isAccepted) {
      complaints.add(device + " got " + reply);
    }
    return isAccepted;
  }
}
