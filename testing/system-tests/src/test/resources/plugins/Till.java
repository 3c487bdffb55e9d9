import dev.tactus.api.PluginContext;
import dev.tactus.api.room.*;
import java.util.List;
import org.pf4j.Extension;

/** Adds up what its players pay, at a rate that each build sets. */
@Extension
public class Till implements RoomProvider {
  private static final int RATE = 1;

  public record Terms(String currency) {}

  public record Payer(String name) {}

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of(
                "till",
                Terms.class,
                (room, terms) -> {
                  int[] total = {0};
                  room.answer(1, Integer.class, (player, paid) -> total[0] += paid * RATE);
                  room.on(2, Void.class, (player, none) -> room.finish());
                  return new Room() {};
                })
            .joinData(Payer.class));
  }
}
