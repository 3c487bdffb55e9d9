import dev.tactus.api.PluginContext;
import dev.tactus.api.room.*;
import dev.tactus.api.service.*;
import java.util.List;
import org.pf4j.Extension;

/** A room that counts its moves and pays a coin for each, and a shop that counts purchases. */
@Extension
public class Wages implements RoomProvider, ServiceProvider {
  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(RoomType.of("shift", Wages::room));
  }

  private static Room room(RoomContext room) {
    int[] moves = {0};
    room.answer(
        1,
        Void.class,
        (player, none) -> {
          room.call("bank", "pay", player.id(), Long.class);
          return ++moves[0];
        });
    room.on(2, Void.class, (player, none) -> room.finish());
    return new Room() {};
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(ServiceType.atBoot("bank", Wages::bank));
  }

  private static Service bank(ServiceContext context) {
    context.on(
        "pay",
        String.class,
        call -> call.replyWith(context.store().group(call.data()).increment("coins", 1)));
    context.route(
        7,
        1,
        Void.class,
        request ->
            request.replyWith(
                context.store().group(request.player().id()).increment("purchases", 1)));
    context.route(
        7,
        2,
        Void.class,
        request ->
            request.replyWith(
                context
                    .store()
                    .group(request.player().id())
                    .get("coins", Long.class)
                    .thenApply(coins -> coins.orElse(0L))));
    return new Service() {};
  }
}
