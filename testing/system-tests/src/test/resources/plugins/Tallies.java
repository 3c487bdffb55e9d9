package tallies;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.api.store.Group;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.pf4j.Extension;

/** A count for each key, which is kept in memory and saved at each change; and eight kinds of duel. */
@Extension
public final class Tallies implements ServiceProvider, RoomProvider {
  record Count(int node, long count) {}

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.keyed("tally", Tally::new), ServiceType.onEachGameNode("routes", Routes::new));
  }

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return IntStream.range(0, 8)
        .mapToObj(i -> RoomType.of("duel" + i, room -> new Room() {}).maxPlayers(2))
        .toList();
  }

  static final class Routes implements Service {
    Routes(ServiceContext context) {
      route(context, 1, "tally");
      route(context, 2, "lua/tally");
    }

    private static void route(ServiceContext context, int action, String type) {
      context.route(
          7,
          action,
          String.class,
          request ->
              request.replyWith(context.keyed(type, request.data()).call("add", null, Count.class)));
    }
  }

  static final class Tally implements Service {
    private long count;

    Tally(ServiceContext context, String key) {
      int node = Integer.parseInt(System.getenv("NODE"));
      Group saved = context.store().group(key);
      CompletionStage<?> loaded =
          saved.get("count", Long.class).thenAccept(last -> count = last.orElse(0L));
      context.on(
          "add",
          Void.class,
          call ->
              call.replyWith(
                  loaded.thenCompose(
                      done -> {
                        Count now = new Count(node, ++count);
                        return saved.put("count", count).thenApply(written -> now);
                      })));
    }
  }
}
