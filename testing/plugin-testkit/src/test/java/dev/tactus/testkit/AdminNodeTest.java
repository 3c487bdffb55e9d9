package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.spi.admin.AdminCommand;
import dev.tactus.spi.admin.Inspectable;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.admin.RoomControl;
import dev.tactus.spi.admin.ServiceControl;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class AdminNodeTest extends AdminFixture {
  private static final class Cart implements Inspectable {
    @Override
    public Object describe() {
      return Map.of("items", 3);
    }

    @Override
    public long memoryBytes() {
      return 42;
    }
  }

  private record Grant(int factor) implements AdminCommand {
    @Override
    public String name() {
      return "grant";
    }

    @Override
    public String usage() {
      return "COINS";
    }

    @Override
    public String description() {
      return "Adds coins.";
    }

    @Override
    public CompletionStage<?> run(ServiceContext context, List<String> arguments) {
      if (arguments.size() != 1) {
        throw new TactusException(400, "usage", usage());
      }
      return context
          .store()
          .group("all")
          .increment("coins", factor * Long.parseLong(arguments.get(0)));
    }
  }

  private ServiceControl.Entry service(String name) {
    return done(control().services().list(name, ServiceControl.Order.HANDLE, 1)).services().get(0);
  }

  @Test
  void aDrainingNodePlaysOnAndMakesNoNewRooms() {
    startWith(main -> seen.add(control().state()));
    assertThat(seen).containsExactly(NodeControl.State.STARTING);
    TestRoom room = login("ann").create("game", null, null);

    assertThat(done(control().drain())).isEqualTo(1);
    assertThat(control().state()).isEqualTo(NodeControl.State.DRAINING);
    TestClient bob = login("bob");
    assertThat(refusal(bob.request(ROOMS, CREATE, Map.of("kind", "game"))))
        .isEqualTo("503 draining");
    assertThat(room.request(ADD, 2, Total.class).sum()).isEqualTo(2);

    control().undrain();
    assertThat(control().state()).isEqualTo(NodeControl.State.READY);
    bob.create("game", null, null);
    NodeControl old = control();
    node.restart();
    assertThat(old.state()).isEqualTo(NodeControl.State.STOPPING);
  }

  @Test
  void aServiceDescribesItself() {
    builder.plugin(
        "shop",
        (ServiceProvider) plugin -> List.of(ServiceType.atBoot("cart", context -> new Cart())));
    start();
    ServiceControl.Entry cart = service("shop/");
    assertThat(cart).extracting("name", "memoryBytes").containsExactly("shop/cart", 42L);
    assertThat(done(control().services().inspect(cart.handle())).description())
        .hasToString("{\"items\":3}");
    assertThat(
            done(control().services().inspect(service("game/main").handle()))
                .description()
                .isNull())
        .isTrue();
    assertThat(refusalOf(control().services().inspect(999))).isEqualTo("404 no_service");
  }

  @Test
  void theLongestMailboxComesFirstAndAKillDoesNotWaitForIt() {
    AtomicReference<ServiceContext> game = new AtomicReference<>();
    startWith(game::set);
    ServiceControl services = control().services();
    long handle = service("game/main").handle();

    CompletionStage<ServiceControl.Page> page = services.list("", ServiceControl.Order.MAILBOX, 1);
    IntStream.range(0, 500).forEach(number -> game.get().post(() -> {}));
    assertThat(done(page).services())
        .extracting("handle", "mailbox")
        .containsExactly(tuple(handle, 500));
    assertThat(done(page).total()).isGreaterThan(CORE_SERVICES);

    IntStream.range(0, 500).forEach(number -> game.get().post(() -> seen.add(number)));
    done(services.kill(handle));
    assertThat(seen).isEmpty();
    assertThat(refusalOf(services.kill(handle))).isEqualTo("404 no_service");
    assertThat(refusalOf(services.kill(service("tactus/login").handle())))
        .isEqualTo("409 not_killable");
  }

  @Test
  void roomsAreListedLookedIntoAndClosed() {
    start();
    TestClient ann = login("ann");
    TestRoom first = ann.create("game", null, null);
    TestRoom second = login("bob").create("game", null, null);
    first.request(ADD, 7);
    node.advance(seconds(1));
    RoomControl rooms = control().rooms();

    assertThat(rooms.list("game", "", 1).total()).isEqualTo(2);
    assertThat(rooms.list("", "", 1).rooms())
        .singleElement()
        .extracting("room", "players")
        .containsExactly(first.id(), 1);
    assertThat(rooms.list("", first.id(), 5).rooms())
        .map(RoomControl.Entry::room)
        .containsExactly(second.id());
    RoomControl.Details details = done(rooms.inspect(first.id()));
    assertThat(details.players()).containsExactly(ann.player());
    assertThat(details.state().path("sum").asInt()).isEqualTo(7);
    assertThat(refusalOf(rooms.move(first.id(), OptionalInt.empty()))).isEqualTo("409 no_node");

    done(rooms.close(first.id()));
    assertThat(first.closedReason()).contains("operator");
    assertThat(refusalOf(rooms.inspect(first.id()))).isEqualTo("404 no_room");
  }

  @Test
  void aPluginsCommandRunsWithItsStoreInTheBuildThatServes() {
    builder.plugin("shop", new Grant(1));
    start();
    assertThat(control().commands())
        .containsExactly(new NodeControl.CommandInfo("grant", "shop", "COINS", "Adds coins."));
    assertThat(done(control().run("grant", List.of("5"))).asInt()).isEqualTo(5);
    node.reload("shop", new Grant(100));
    assertThat(done(control().run("grant", List.of("1"))).asInt()).isEqualTo(105);
    assertThat(refusalOf(control().run("grant", List.of()))).isEqualTo("400 usage");
    assertThat(refusalOf(control().run("grunt", List.of()))).isEqualTo("404 no_command");
  }

  @Test
  void twoPluginsCannotShareACommand() {
    builder.plugin("shop", new Grant(1)).plugin("mall", new Grant(1));
    assertThatThrownBy(this::start).hasMessageContainingAll("shop/admin:grant", "mall/admin:grant");
  }

  @Test
  void aLoggersLevelIsSetAndTakenBack() {
    start();
    control().setLogLevel("some-plugin", "TRACE");
    assertThat(LoggerFactory.getLogger("some-plugin").isTraceEnabled()).isTrue();
    assertThat(control().logLevels()).containsEntry("some-plugin", "trace").containsKey("root");
    control().setLogLevel("some-plugin", "default");
    assertThat(control().logLevels()).doesNotContainKey("some-plugin");
    assertThatThrownBy(() -> control().setLogLevel("net", "loud"))
        .hasMessageContaining("A level is");
    assertThatThrownBy(() -> control().setLogLevel("root", "default"))
        .hasMessageContaining("but root");
  }
}
