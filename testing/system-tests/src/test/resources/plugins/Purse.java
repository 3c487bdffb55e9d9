import dev.tactus.api.PluginContext;
import dev.tactus.api.room.*;
import dev.tactus.api.service.*;
import dev.tactus.api.store.Group;
import java.util.List;
import org.pf4j.Extension;

/** A room that pays through a bank, which hangs before or after its write if it is told to. */
@Extension
public class Purse implements RoomProvider, ServiceProvider {
  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(RoomType.of("purse", Purse::room).reportTo("bank"));
  }

  private static Room room(RoomContext room) {
    room.on(
        1,
        Void.class,
        (player, none) -> room.call("bank", "pay", 10, Long.class).thenAccept(room::finish));
    return new Room() {};
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(ServiceType.atBoot("bank", Purse::bank));
  }

  private static Service bank(ServiceContext context) {
    Group vault = context.store().group("vault");
    context.on(
        "pay",
        Long.class,
        call -> {
          if (!hangs(context, "before")) {
            vault
                .increment("coins", call.data())
                .thenAccept(
                    coins -> {
                      if (!hangs(context, "after")) {
                        call.reply(coins);
                      }
                    });
          }
        });
    context.on(
        RoomClosed.METHOD,
        RoomClosed.class,
        call -> {
          context.plugin().log().info("The match has ended with {}", call.data().outcome());
          call.reply();
        });
    context.route(7, 1, Void.class, request -> request.replyWith(vault.increment("coins", 0)));
    return new Service() {};
  }

  private static boolean hangs(ServiceContext context, String moment) {
    boolean hangs = moment.equals(System.getenv("PURSE_HANGS"));
    if (hangs) {
      context.plugin().log().info("Hanging {} the write", moment);
    }
    return hangs;
  }
}
