import dev.tactus.api.*;
import dev.tactus.api.room.*;
import dev.tactus.api.service.*;
import dev.tactus.system.race.RaceMessages.*;
import java.util.*;
import org.pf4j.Extension;

/** One game twice: in generated messages, and in plain records. */
@Extension
public class Races implements RoomProvider, ServiceProvider {
  record PlainStep(int metres) {}

  record PlainMoved(String runnerId, long totalMetres) {}

  record PlainTrack(Map<String, Long> metresByRunner) {}

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of("generated", Step.class, (room, options) -> generated(room)).tickHertz(50),
        RoomType.of("plain", PlainStep.class, (room, options) -> plain(room)).maxSpectators(1),
        RoomType.of("awkward", Races::awkward).tickHertz(50),
        RoomType.of("mirror", Races::mirror).tickHertz(50).maxSpectators(2));
  }

  /** Shows whatever it was last sent. */
  private static Room mirror(RoomContext room) {
    Map<String, Object> state = new HashMap<>(Map.of("shown", 0));
    room.state(() -> state);
    room.on(1, Object.class, (player, shown) -> state.put("shown", shown));
    room.on(3, Void.class, (player, none) -> room.finish());
    return new Room() {};
  }

  record Cell(int x, int y) {}

  record Awkward(Map<String, Cell> names, Map<Cell, Double> marks, long seed, List<Object> cycle) {}

  /** Shows each name that it is sent, cut to four UTF-16 units, beside other awkward values. */
  private static Room awkward(RoomContext room) {
    Awkward shown =
        new Awkward(
            new HashMap<>(),
            Map.of(new Cell(1, 2), Double.NaN),
            Long.MAX_VALUE,
            new ArrayList<>());
    shown.names().put(null, new Cell(0, 0));
    shown.cycle().add(shown);
    room.state(() -> shown);
    room.on(
        1,
        String.class,
        (player, name) -> shown.names().put(name.substring(0, 4), new Cell(name.length(), 0)));
    return new Room() {};
  }

  private static Room generated(RoomContext room) {
    Map<String, Long> track = new TreeMap<>();
    room.state(() -> Track.newBuilder().putAllMetresByRunner(track).build());
    room.answer(
        1,
        Step.class,
        (player, step) -> {
          long total = track.merge(player.id(), (long) step.getMetres(), Long::sum);
          Moved moved = Moved.newBuilder().setRunnerId(player.id()).setTotalMetres(total).build();
          room.broadcast(2, moved);
          return moved;
        });
    return new Room() {};
  }

  private static Room plain(RoomContext room) {
    Map<String, Long> track = new TreeMap<>();
    room.state(() -> new PlainTrack(track));
    room.answer(
        1,
        PlainStep.class,
        (player, step) -> {
          if (step.metres() < 0) {
            throw TactusException.refused("backwards", "Run forwards.");
          }
          long total = track.merge(player.id(), (long) step.metres(), Long::sum);
          room.broadcast(2, new PlainMoved(player.id(), total));
          return new PlainMoved(player.id(), total);
        });
    room.on(3, Void.class, (player, none) -> room.finish(new PlainTrack(track)));
    return new Room() {
      @Override
      public void onJoin(Player player) {
        room.send(player, 4, "welcome");
      }
    };
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot(
            "coach",
            context -> {
              context.publicRoute(7, 1, Step.class, request -> request.reply(request.data()));
              context.publicRoute(7, 2, String.class, request -> request.reply(request.data()));
              context.route(
                  7,
                  3,
                  Step.class,
                  request -> {
                    context.players().push(request.player(), 7, 9, request.data());
                    request.reply(null);
                  });
              context.route(
                  7,
                  4,
                  String.class,
                  request ->
                      request.replyWith(
                          context.rooms().playback(request.data(), request.player(), null)));
              return new Service() {};
            }));
  }
}
