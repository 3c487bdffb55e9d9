package dev.tactus.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/** A node with the kind {@code game}, whose rooms a test writes as lambdas. Hooks go to seen. */
abstract class RoomFixture extends NodeFixture {
  static final int ROOMS = 1002;
  static final int JOIN_OR_CREATE = 1;
  static final int CREATE = 2;
  static final int JOIN = 3;
  static final int LEAVE = 4;
  static final int LIST = 5;

  Runnable onTick = () -> {};
  Consumer<ServiceContext> serviceSetUp = service -> {};
  private final Map<Player, String> names = new HashMap<>();

  RoomType kind(Consumer<RoomContext> setUp) {
    return RoomType.of("game", room -> roomOf(room, setUp));
  }

  RoomType kind() {
    return kind(room -> {});
  }

  Room roomOf(RoomContext room, Consumer<RoomContext> setUp) {
    setUp.accept(room);
    return new Room() {
      @Override
      public void onJoin(Player player) {
        seen.add("join " + names.get(player));
      }

      @Override
      public void onDrop(Player player) {
        seen.add("drop " + names.get(player));
      }

      @Override
      public void onReconnect(Player player) {
        seen.add("back " + names.get(player));
      }

      @Override
      public void onLeave(Player player) {
        seen.add("leave " + names.get(player));
      }

      @Override
      public void onTick() {
        onTick.run();
      }

      @Override
      public void onClose(String reason) {
        seen.add("close " + reason);
      }
    };
  }

  private Function<ServiceContext, CompletionStage<?>> serviceWork;

  void start(RoomType kind) {
    RoomProvider rooms = plugin -> List.of(kind);
    ServiceProvider services =
        plugin ->
            List.of(
                atBoot(
                    "main",
                    main -> {
                      main.publicRoute(
                          7, 1, Void.class, asked -> asked.replyWith(serviceWork.apply(main)));
                      serviceSetUp.accept(main);
                    }));
    node = builder.plugin("game", rooms, services).start();
  }

  /** Runs on the turn of the plugin's service, and gives what a client would be told. */
  Reply asService(Function<ServiceContext, CompletionStage<?>> work) {
    serviceWork = work;
    return node.connect().request(7, 1, null);
  }

  TestClient login(String name) {
    TestClient client = node.login(name);
    names.put(client.player(), name);
    return client;
  }

  static Reply tryJoin(TestClient client, String room) {
    return client.request(ROOMS, JOIN, Map.of("room", room));
  }

  static String refusal(Reply reply) {
    return reply.code() + " " + reply.reason();
  }

  static Duration seconds(long count) {
    return Duration.ofSeconds(count);
  }

  JsonNode listed(TestClient client) {
    return client.request(ROOMS, LIST, Map.of("kind", "game"), JsonNode.class).path("rooms");
  }
}
