import dev.tactus.api.*;
import dev.tactus.api.room.*;
import dev.tactus.api.service.*;
import java.util.*;
import java.util.stream.*;
import org.pf4j.Extension;

/** A game whose inputs must count up from 1, and each of whose states a client can check. */
@Extension
public class Counting implements RoomProvider, ServiceProvider {
  /** All of the noise changes at each tick, and takes about four bytes a number. */
  record Board(long tick, int inputs, int outOfOrder, List<Integer> noise) {}

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(RoomType.of("counting", Integer.class, Match::new).tickHertz(30));
  }

  static final class Match implements Room {
    private final RoomContext room;
    private int inputs;
    private int outOfOrder;

    Match(RoomContext room, int width) {
      this.room = room;
      room.onInput(Integer.class, (player, number) -> outOfOrder += number == ++inputs ? 0 : 1);
      room.state(() -> new Board(room.tick(), inputs, outOfOrder, noise(room.tick(), width)));
    }

    private static List<Integer> noise(long tick, int width) {
      return new Random(tick).ints(width, 0, 1 << 20).boxed().toList();
    }

    @Override
    public void onTick() {
      room.broadcastTransient(1, room.tick());
    }
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot(
            "referee",
            context -> {
              context.route(
                  7, 1, Void.class, request -> {
                    request.reply(null);
                    context.players().kick(request.player(), "asked");
                  });
              context.publicRoute(
                  7, 2, Void.class, request -> request.reply(droppedAsUnknown(plugin)));
              return new Service() {};
            }));
  }

  private static long droppedAsUnknown(PluginContext plugin) {
    return plugin.metrics().readings().stream()
        .filter(reading -> reading.name().equals("datagrams_dropped"))
        .filter(reading -> "unknown".equals(reading.tags().get("reason")))
        .mapToLong(reading -> (long) reading.value())
        .sum();
  }
}
