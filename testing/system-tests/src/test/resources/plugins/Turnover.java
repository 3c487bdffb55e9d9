package turnover;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.util.List;
import org.pf4j.Extension;

/**
 * Uses what could keep a generation alive: data types, the store, blocking work, meters and rooms.
 */
@Extension
public final class Turnover implements ServiceProvider, RoomProvider {
  record Visits(long count) {}

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot(
            "desk",
            context -> {
              plugin.metrics().gauge("turnover", () -> 1);
              context.onTick(cycle -> {});
              context.publicRoute(
                  7,
                  5,
                  Visits.class,
                  request ->
                      request.replyWith(
                          context
                              .blocking(() -> new Visits(1))
                              .thenCompose(
                                  one ->
                                      context
                                          .store()
                                          .group("all")
                                          .update(
                                              "visits",
                                              Visits.class,
                                              old -> new Visits(old.count() + one.count())))));
              return new Service() {};
            }));
  }

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of(
            "turn",
            room -> {
              room.state(() -> new Visits(room.tick()));
              room.on(1, Visits.class, (player, visits) -> room.finish(visits));
              return new Room() {};
            }));
  }
}
