import dev.tactus.api.PluginContext;
import dev.tactus.api.room.*;
import dev.tactus.api.service.*;
import java.time.Duration;
import java.util.List;
import org.pf4j.Extension;

/**
 * Rooms that count: action 1 adds a number, 2 finishes, and 3 takes a number only if it is the
 * next. Route 9/1 writes to the store.
 */
@Extension
public class Abacus implements RoomProvider, ServiceProvider {
  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of("abacus", Abacus::room),
        RoomType.of("abacus-unrecorded", Abacus::room).unrecorded());
  }

  private static Room room(RoomContext room) {
    long[] total = {0};
    room.state(() -> List.of(total[0]));
    room.answer(1, Integer.class, (player, number) -> total[0] += number);
    room.on(2, Void.class, (player, none) -> room.finish());
    room.on(3, Integer.class, (player, number) -> total[0] += number == total[0] + 1 ? 1 : 0);
    room.on(
        4,
        Void.class,
        (player, none) ->
            room.timers().after(Duration.ofMillis(300), () -> Runtime.getRuntime().halt(9)));
    return new Room() {};
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(ServiceType.atBoot("teller", Abacus::teller));
  }

  private static Service teller(ServiceContext context) {
    context.route(
        9,
        1,
        Void.class,
        request -> request.replyWith(context.store().group("visits").increment("all", 1)));
    return new Service() {};
  }
}
