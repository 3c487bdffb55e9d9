import dev.tactus.api.PluginContext;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.pf4j.Extension;

/** Rooms that count, and that go wrong when a player says so. */
@Extension
public class Mishaps implements RoomProvider {
  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of("turns", room -> new Game(room, plugin)),
        RoomType.of("ticks", room -> new Game(room, plugin)).tickHertz(20),
        RoomType.of("unrecorded", room -> new Game(room, plugin)).unrecorded());
  }

  private static final class Game implements Room {
    private final List<byte[]> kept = new ArrayList<>();
    private Runnable eachTick = () -> {};
    private int count;

    Game(RoomContext room, PluginContext plugin) {
      Path slowReplays = plugin.dataDir().resolve("slow");
      room.answer(1, Void.class, (player, none) -> ++count);
      room.answer(2, Void.class, (player, none) -> "a".repeat(100).matches("(.*a){40}b"));
      room.on(3, Integer.class, (player, kib) -> keep(kib));
      room.on(4, Integer.class, (player, kib) -> eachTick = () -> keep(kib));
      room.on(5, Integer.class, (player, millis) -> eachTick = () -> pause(millis));
      room.on(6, Void.class, (player, none) -> room.timers().after(ms(300), Game::die));
      room.on(7, Integer.class, (player, millis) -> room.timers().after(ms(millis), room::finish));
      room.on(
          8,
          Void.class,
          (player, none) -> {
            if (Files.exists(slowReplays)) {
              System.err.println("A slow step begins");
              pause(200);
            }
          });
    }

    private void keep(int kib) {
      for (int i = 0; i < kib; i++) {
        kept.add(new byte[1000]);
      }
    }

    private static void die() {
      pause(100);
      Runtime.getRuntime().halt(9);
    }

    private static void pause(int millis) {
      LockSupport.parkNanos(ms(millis).toNanos());
    }

    private static Duration ms(int millis) {
      return Duration.ofMillis(millis);
    }

    @Override
    public void onTick() {
      eachTick.run();
    }
  }
}
