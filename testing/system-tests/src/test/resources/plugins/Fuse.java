import dev.tactus.api.PluginContext;
import dev.tactus.api.room.*;
import java.nio.file.*;
import java.util.List;
import org.pf4j.Extension;

/** Counts by a step that each build sets. A lit room kills the process while a file exists. */
@Extension
public class Fuse implements RoomProvider {
  private static final int STEP = 1;

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    Path match = plugin.dataDir().resolve("match");
    return List.of(
        RoomType.of(
            "fuse",
            room -> {
              int[] count = {0};
              room.answer(1, Void.class, (player, none) -> count[0] += STEP);
              room.on(
                  2,
                  Void.class,
                  (player, none) -> {
                    if (Files.exists(match)) {
                      Runtime.getRuntime().halt(9);
                    }
                  });
              return new Room() {};
            }));
  }
}
