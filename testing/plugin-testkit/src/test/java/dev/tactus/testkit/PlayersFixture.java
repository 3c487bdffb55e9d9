package dev.tactus.testkit;

import static dev.tactus.testkit.RawClient.LOGIN;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.ServiceContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A node whose game notes the players' events, and does on its own turn what a test tells it. */
abstract class PlayersFixture extends NodeFixture {
  static final int GAME = 7;
  static final int WHO = 1;
  static final int NEWS = 2;
  static final Duration WINDOW = Duration.ofSeconds(60);
  private static final int OBEY = 3;

  /** A client that has logged in, with the reply that it got. */
  record Seat(RawClient client, JsonNode welcome) {
    Player player() {
      return new Player(welcome.path("player").asText());
    }

    Map<String, Object> resumeAfter(long seq) {
      return Map.of("resume", welcome.path("resume").asText(), "seq", seq);
    }
  }

  private Consumer<ServiceContext> order;

  void start() {
    startWith(context -> {});
  }

  void startWith(Consumer<ServiceContext> more) {
    builder.set("tick_hertz", "0");
    start(
        context -> {
          context.onEvent(Event.PlayerOnline.class, seen::add);
          context.onEvent(Event.PlayerResync.class, seen::add);
          context.onEvent(Event.PlayerOffline.class, seen::add);
          context.route(GAME, WHO, Void.class, request -> request.reply(request.player()));
          context.publicRoute(
              GAME,
              OBEY,
              Void.class,
              request -> {
                order.accept(context);
                request.reply(null);
              });
          more.accept(context);
        });
  }

  static Map<String, Object> guest(String name) {
    return Map.of("method", "guest", "device", "the device secret of " + name);
  }

  static Map<String, Object> with(Map<String, Object> data, String key, Object value) {
    Map<String, Object> more = new HashMap<>(data);
    more.put(key, value);
    return more;
  }

  RawClient connect() {
    return new RawClient(node, "127.0.0.1");
  }

  Seat enter(int action, Object data) {
    RawClient client = connect();
    return new Seat(client, client.ask(action, data));
  }

  Seat login(String name) {
    return enter(LOGIN, guest(name));
  }

  void inGame(Consumer<ServiceContext> what) {
    order = what;
    try (TestClient operator = node.connect()) {
      operator.request(GAME, OBEY, null, Void.class);
    }
  }

  void push(Seat to, Object... news) {
    inGame(
        game -> Stream.of(news).forEach(one -> game.players().push(to.player(), GAME, NEWS, one)));
  }

  /** Each push as {@code seq:data}. */
  static List<String> news(Seat seat) {
    return seat.client().pushes().stream()
        .map(push -> push.path("seq") + ":" + push.path("data"))
        .toList();
  }

  /** Who the game takes this client for, or else the failure. */
  static String who(RawClient client) {
    JsonNode reply = client.request(GAME, WHO, null);
    return reply.path("data").asText(RawClient.outcome(reply));
  }
}
