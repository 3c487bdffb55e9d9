import com.google.protobuf.SourceContext;
import dev.tactus.api.*;
import dev.tactus.api.room.*;
import dev.tactus.api.service.*;
import java.time.Duration;
import java.util.*;
import org.pf4j.Extension;

/** Players roll dice. The game uses what a replay depends on: chance, time, calls and snapshots. */
@Extension
public class Dice implements RoomProvider, ServiceProvider {
  record Options(boolean snapshots) {}

  record Table(List<Integer> rolls, double luck, long banked, String note) {}

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of("dice", Options.class, Game::new).tickHertz(0),
        RoomType.of("ticking-dice", Options.class, Game::new).tickHertz(20));
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(ServiceType.atBoot("bank", Bank::new));
  }

  static final class Game implements Room {
    private final List<Integer> rolls = new ArrayList<>();
    private final RoomContext room;
    private double luck;
    private long banked;

    Game(RoomContext room, Options options) {
      this.room = room;
      room.state(this::table);
      room.answer(1, Integer.class, (player, sides) -> roll(sides));
      room.on(2, Void.class, (player, none) -> room.finish(table()));
      room.on(3, Void.class, (player, none) -> room.schedule(Duration.ofMillis(120), "bank", 5));
      room.onMessage("bank", Long.class, coins -> room.callThen("bank", "pay", coins, "paid"));
      room.onResult("paid", result -> banked = result.reply(Long.class));
      if (options.snapshots()) {
        room.snapshots(Duration.ofMillis(100), Table.class, this::table, this::restore);
      }
    }

    private int roll(int sides) {
      if (sides < 2) {
        throw TactusException.refused("no_die", "A die has two sides or more.");
      }
      int roll = 1 + room.random().nextInt(sides);
      rolls.add(roll);
      luck = room.random().nextDouble();
      room.broadcast(1, Map.of("roll", roll, "sides", sides));
      return roll;
    }

    private Table table() {
      return new Table(List.copyOf(rolls), luck, banked, "dés \"🎲\"");
    }

    private void restore(Table saved) {
      rolls.addAll(saved.rolls());
      luck = saved.luck();
      banked = saved.banked();
    }
  }

  static final class Bank implements Service {
    Bank(ServiceContext context) {
      context.on(
          "pay",
          Long.class,
          call -> call.replyWith(context.store().group("bank").increment("paid", call.data())));
      context.publicRoute(8, 1, SourceContext.class, request -> request.reply(request.data()));
    }
  }
}
