import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.api.*;
import dev.tactus.api.room.*;
import dev.tactus.api.store.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.pf4j.Extension;

/** A room that makes each output and gets each kind of result that the dice don't. */
@Extension
public class Chores implements RoomProvider {
  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(RoomType.of("chores", Game::new).tickHertz(0));
  }

  static final class Game implements Room {
    private final List<String> results = new ArrayList<>();
    private final RoomContext room;

    Game(RoomContext room) {
      this.room = room;
      room.stateFor(player -> Map.of("you", player, "done", results.size()));
      room.on(1, Void.class, (player, none) -> begin(player, room.players().get(1)));
    }

    private void begin(Player host, Player guest) {
      room.lock(true);
      room.label(Map.of("busy", true));
      room.send(guest, 1, "goodbye");
      room.broadcastTransient(2, null, guest);
      room.kick(guest, "in_the_way");
      room.record(1, "a frame of the game's".getBytes(UTF_8));
      room.timers().cancel(room.timers().every(Duration.ofMillis(1), room::finish));
      room.timers().after(Duration.ofMillis(10), () -> work(host, guest));
    }

    private void work(Player host, Player guest) {
      Store store = room.store();
      Group own = store.ofPlayer(host);
      Leaderboard board = store.leaderboard("tidiest");
      List<Supplier<CompletionStage<?>>> chores =
          List.of(
              () -> own.put("broom", "new"),
              () -> own.getStored("broom", String.class).thenApply(found -> found.get().revision()),
              () -> own.update("broom", String.class, old -> old + "ish"),
              () -> own.compareAndSet("broom", 0, "another"),
              () -> store.shared("town").group("square").once("dawn").increment("swept", 2),
              () -> own.write(List.of(Write.put("mop", 1).expiresIn(Duration.ofDays(1)))),
              () -> own.delete("mop"),
              () -> own.keys("", 9),
              () -> store.players("", 9),
              () -> board.submit(host, 5),
              () -> board.add(host, 2),
              () -> board.top(3).thenApply(places -> places.get(0).score()),
              () -> board.rank(host).thenApply(place -> place.get().rank()),
              () -> store.exportPlayer(host),
              () -> store.erasePlayer(guest),
              () -> room.call("bank", "rob", 1, Long.class).handle((loot, failure) -> failure != null));
      CompletionStage<?> done = completedStage(null);
      for (Supplier<CompletionStage<?>> chore : chores) {
        done = done.thenCompose(last -> chore.get()).thenAccept(got -> results.add("" + got));
      }
      done.thenRun(() -> room.finish(results));
    }
  }
}
