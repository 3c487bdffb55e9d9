import dev.tactus.api.Player;
import dev.tactus.api.PluginContext;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.pf4j.Extension;

/** The server's side of the client's tests; probe.js names its numbers. */
@Extension
public final class Probe implements RoomProvider, ServiceProvider {
  record Pushes(Player player, int count) {}

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of("board", Board::new).maxPlayers(2).maxSpectators(1),
        RoomType.of("meter", Meter::new).tickHertz(50).unrecorded());
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(ServiceType.atBoot("probe", Probe::serve));
  }

  private static Service serve(ServiceContext context) {
    context.publicRoute(7, 1, Object.class, echo -> echo.reply(echo.data()));
    context.publicRoute(7, 2, Void.class, neverAnswered -> {});
    context.route(
        7,
        3,
        Void.class,
        earn -> earn.replyWith(context.store().ofPlayer(earn.player().id()).increment("coins", 1)));
    context.route(
        7,
        7,
        Void.class,
        hoard ->
            hoard.replyWith(
                context.store().ofPlayer(hoard.player().id()).put("hoard", Long.MAX_VALUE)));
    context.route(
        7,
        4,
        Pushes.class,
        pushes -> {
          for (int n = 1; n <= pushes.data().count(); n++) {
            context.players().push(pushes.data().player(), 7, 100, n);
          }
          pushes.reply();
        });
    context.route(7, 5, Void.class, kick -> context.players().kick(kick.player(), "asked_for_it"));
    context.route(
        7,
        6,
        String.class,
        say -> {
          context.plugin().platform().node().players().announce(say.data());
          say.reply();
        });
    return new Service() {};
  }

  /** Its state changes wholly at each tick, is as long as a player asks, and has a checksum. */
  private static final class Meter implements Room {
    private final RoomContext room;
    private int[] noise = {};
    private long ticks;

    Meter(RoomContext room) {
      this.room = room;
      room.state(
          () ->
              Map.of(
                  "ticks", ticks,
                  "noise", noise,
                  "sum", ticks + Arrays.stream(noise).asLongStream().sum()));
      room.on(1, Integer.class, (player, length) -> noise = new int[length]);
    }

    @Override
    public void onTick() {
      Arrays.setAll(noise, index -> room.random().nextInt());
      room.broadcastTransient(100, ++ticks);
    }
  }

  private static final class Board implements Room {
    private final RoomContext room;
    private Object drawing = Map.of();
    private int count;

    Board(RoomContext room) {
      this.room = room;
      room.state(() -> Map.of("count", count, "drawing", drawing));
      room.answer(1, Void.class, (player, none) -> ++count);
      room.on(2, Object.class, (player, next) -> drawing = next);
      room.on(3, Void.class, (player, none) -> room.finish(Map.of("count", count)));
      room.on(
          4,
          Void.class,
          (player, none) -> {
            throw TactusException.refused("not_now", "Not now.");
          });
    }

    @Override
    public void onJoin(Player player) {
      room.send(player, 100, "welcome");
    }
  }
}
