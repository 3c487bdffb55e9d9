package operator;

import dev.tactus.api.Player;
import dev.tactus.api.PluginContext;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.api.store.Group;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.admin.RoomControl;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.pf4j.Extension;

/** A room that pays a bank as fast as it can, and a route of type 70 + node id for each order. */
@Extension
public class Operator implements RoomProvider, ServiceProvider {
  private static final class Mint implements Room {
    private static final int MOST_COINS = 200_000;

    private final RoomContext room;
    private boolean running;
    private long paid;

    Mint(RoomContext room) {
      this.room = room;
      room.on(1, Void.class, (player, none) -> start());
      room.answer(2, Void.class, (player, none) -> paid);
      room.on(3, Void.class, (player, none) -> running = false);
    }

    private void start() {
      running = true;
      pay();
    }

    private void pay() {
      room.call("bank", "pay", 1, Long.class)
          .thenRun(
              () -> {
                if (++paid < MOST_COINS && running) {
                  pay();
                } else {
                  room.finish(paid);
                }
              });
    }
  }

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(RoomType.of("mint", Mint::new).tickHertz(0));
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot("bank", Operator::bank),
        ServiceType.onEveryNode("orders", Operator::orders));
  }

  private static Service bank(ServiceContext context) {
    Group vault = context.store().group("vault");
    context.on("pay", Long.class, call -> call.replyWith(vault.increment("coins", call.data())));
    context.route(7, 1, Void.class, request -> request.replyWith(vault.increment("coins", 0)));
    return new Service() {};
  }

  private static Service orders(ServiceContext context) {
    NodeControl node = context.plugin().platform().node();
    RoomControl rooms = node.rooms();
    int type = 70 + context.plugin().platform().conf().at("/server/id").asInt();
    context.publicRoute(
        type,
        1,
        String.class,
        order ->
            order.replyWith(
                context.blocking(
                    () -> {
                      try (OutputStream out = Files.newOutputStream(Path.of(order.data()))) {
                        node.backUp(out);
                        return true;
                      }
                    })));
    context.publicRoute(
        type,
        2,
        Player.class,
        order -> order.replyWith(node.players().ban(order.data(), "rude", Optional.empty())));
    context.publicRoute(
        type,
        3,
        String.class,
        order -> {
          node.players().announce(order.data());
          order.reply();
        });
    context.publicRoute(type, 4, Void.class, order -> order.replyWith(node.drain()));
    context.publicRoute(type, 5, Void.class, order -> order.reply(rooms.list("", "", 1).total()));
    context.publicRoute(
        type,
        6,
        String.class,
        order -> order.replyWith(rooms.move(order.data(), OptionalInt.empty())));
    return new Service() {};
  }
}
