package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReloadTest {
  private static final Duration DRAINED = Duration.ofSeconds(3);

  private final List<String> events = new ArrayList<>();
  private TestNode node;

  record Count(long count) {}

  record Standing(long count, String build) {}

  /** One build of a game, whose one boot service {@code setup} makes. */
  record Game(Consumer<ServiceContext> setup, Runnable onStop, List<RoomType> kinds)
      implements ServiceProvider, RoomProvider {
    @Override
    public List<ServiceType> services(PluginContext plugin) {
      return List.of(
          ServiceType.atBoot(
              "desk",
              context -> {
                setup.accept(context);
                return new Service() {
                  @Override
                  public void onStop() {
                    onStop.run();
                  }
                };
              }));
    }

    @Override
    public List<RoomType> rooms(PluginContext plugin) {
      return kinds;
    }
  }

  static final class World implements Room {
    private long count;

    World(RoomContext room, String build) {
      room.answer(1, Void.class, (player, none) -> new Standing(++count, build));
      room.on(2, Void.class, (player, none) -> room.finish());
      room.state(() -> new Standing(count, build));
      room.snapshots(
          Duration.ofMinutes(1),
          Count.class,
          () -> new Count(count),
          saved -> {
            if (build.equals("broken")) {
              throw new IllegalStateException("can't read it");
            }
            count = saved.count();
          });
    }
  }

  private Game game(String build, Consumer<ServiceContext> setup, RoomType... kinds) {
    return new Game(
        setup.andThen(
            context -> context.publicRoute(7, 1, Void.class, request -> request.reply(build))),
        () -> events.add(build + " stopped"),
        List.of(kinds));
  }

  private Game game(String build, RoomType... kinds) {
    return game(build, context -> {}, kinds);
  }

  private static RoomType world(String build) {
    return RoomType.of("world", room -> new World(room, build));
  }

  private TestClient start(Game first) {
    node = TestNode.builder().plugin("game", first).start();
    return node.login("ann");
  }

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void theOldServiceAnswersWhatItHasBegunAndOnlyThenStops() {
    TestClient ann =
        start(
            game(
                "old",
                context ->
                    context.publicRoute(
                        7,
                        2,
                        Void.class,
                        request ->
                            context
                                .timers()
                                .after(Duration.ofSeconds(5), () -> request.reply("late")))));
    int slow = ann.send(7, 2, null);
    node.settle();

    node.reload("game", game("new"));
    assertThat(ann.request(7, 1, null, String.class)).isEqualTo("new");
    node.advance(DRAINED);
    assertThat(events).isEmpty();

    assertThat(ann.await(slow).data(String.class)).isEqualTo("late");
    node.advance(DRAINED);
    assertThat(events).containsExactly("old stopped");
    assertThat(ann.request(7, 2, null).code()).isEqualTo(404);
  }

  @Test
  void aBuildThatCannotStartLeavesNoTrace() {
    TestClient ann = start(game("old"));
    Game broken =
        game(
            "new",
            context -> {
              context.publicRoute(7, 3, Void.class, Request::reply);
              throw new IllegalStateException("no licence");
            });

    assertThatThrownBy(() -> node.reload("game", broken))
        .hasMessageContaining("no licence")
        .hasMessageContaining("goes on");
    node.advance(DRAINED);

    assertThat(ann.request(7, 1, null, String.class)).isEqualTo("old");
    assertThat(ann.request(7, 3, null).code()).isEqualTo(404);
    assertThat(events).isEmpty();
  }

  private Game counter(String build) {
    return game(
        build,
        context -> {
          AtomicLong count = new AtomicLong();
          context.handOver(
              "count", Count.class, () -> new Count(count.get()), old -> count.set(old.count()));
          context.publicRoute(
              7,
              2,
              Void.class,
              request ->
                  context
                      .timers()
                      .after(Duration.ofSeconds(1), () -> request.reply(count.incrementAndGet())));
        });
  }

  @Test
  void aSuccessorHoldsItsRequestsUntilItHasThePredecessorsLastState() {
    TestClient ann = start(counter("old"));
    int before = ann.send(7, 2, null);
    node.settle();

    node.reload("game", counter("new"));
    int after = ann.send(7, 2, null);
    int quick = ann.send(7, 1, null);
    assertThat(ann.isAnswered(quick)).isFalse();

    assertThat(ann.await(before).data(Long.class)).isEqualTo(1);
    assertThat(ann.await(after).data(Long.class)).isEqualTo(2);
    assertThat(ann.await(quick).data(String.class)).isEqualTo("new");
  }

  @Test
  void aSuccessorGoesOnIfThePredecessorCannotSave() {
    TestClient ann =
        start(
            game(
                "old",
                context ->
                    context.handOver(
                        "count",
                        Count.class,
                        () -> {
                          throw new IllegalStateException("lost");
                        },
                        old -> {})));

    node.reload("game", counter("new"));

    assertThat(ann.request(7, 2, null, Long.class)).isEqualTo(1);
  }

  private Game listener(String build) {
    return game(
        build,
        context -> {
          context.subscribe("news", String.class, text -> events.add(build + " heard " + text));
          context.onEvent(Event.Ready.class, ready -> context.publish("news", build));
        });
  }

  @Test
  void onlyOneGenerationHearsATopicAndEachIsReadyOnce() {
    start(listener("old"));

    node.reload("game", listener("new"));

    assertThat(events).containsExactly("old heard old", "new heard new");
  }

  @Test
  void aGaugeFollowsTheBuildThatServes() {
    start(game("old", context -> context.plugin().metrics().gauge("stock", () -> 1)));
    node.reload("game", game("new", context -> context.plugin().metrics().gauge("stock", () -> 2)));
    node.advance(DRAINED);
    assertThatThrownBy(
            () ->
                node.reload(
                    "game",
                    game(
                        "broken",
                        context -> {
                          context.plugin().metrics().gauge("stock", () -> 3);
                          throw new IllegalStateException();
                        })))
        .isInstanceOf(IllegalStateException.class);

    assertThat(node.metric("stock")).isEqualTo(2);
  }

  @Test
  void aMatchKeepsItsBuildWhichGoesWithIt() {
    TestClient ann = start(game("old", world("old")));
    TestRoom running = ann.joinOrCreate("world");
    double servicesOfOneBuild = node.metric("services");

    node.reload("game", game("new", world("new")));
    node.advance(DRAINED);

    assertThat(running.request(1, null, Standing.class)).isEqualTo(new Standing(1, "old"));
    assertThat(node.login("bob").joinOrCreate("world").request(1, null, Standing.class))
        .isEqualTo(new Standing(1, "new"));
    assertThat(node.login("cat").join(running.id()).request(1, null, Standing.class))
        .isEqualTo(new Standing(2, "old"));
    running.request(2, null);
    node.advance(DRAINED);
    assertThat(node.metric("services")).isEqualTo(servicesOfOneBuild);
  }

  @Test
  void aWorldGoesOnInTheNewBuildAlsoThroughACrash() {
    TestClient ann = start(game("old", world("old")));
    TestRoom world = ann.joinOrCreate("world");
    world.request(1, null);
    double servicesOfOneBuild = node.metric("services");

    node.reload("game", game("new", world("new").followsReloads()));

    assertThat(world.state(Standing.class)).isEqualTo(new Standing(1, "new"));
    assertThat(node.login("bob").joinOrCreate("world").id()).isEqualTo(world.id());
    assertThat(world.request(1, null, Standing.class)).isEqualTo(new Standing(2, "new"));
    node.advance(DRAINED);
    assertThat(node.metric("services")).isEqualTo(servicesOfOneBuild);
    assertThat(node.records()).hasSize(2);

    node.crash();
    assertThat(node.login("ann").room(world.id()).request(1, null, Standing.class))
        .isEqualTo(new Standing(3, "new"));
  }

  @Test
  void aWorldThatTheNewBuildCannotTakeStaysOnItsOwn() {
    TestRoom world = start(game("old", world("old"))).joinOrCreate("world");

    node.reload("game", game("broken", world("broken").followsReloads()));
    assertThat(world.request(1, null, Standing.class)).isEqualTo(new Standing(1, "old"));

    node.reload("game", game("faster", world("faster").tickHertz(10).followsReloads()));
    assertThat(world.request(1, null, Standing.class)).isEqualTo(new Standing(2, "old"));
  }

  @Test
  void aNewBuildCanOpenARoomOfItsNewKindAsItStarts() {
    start(game("old"));

    node.reload(
        "game",
        game(
            "new",
            context ->
                context
                    .rooms()
                    .getOrCreate("world", "the one", null)
                    .thenRun(() -> events.add("opened")),
            world("new")));

    assertThat(events).containsExactly("opened");
  }

  @Test
  void aLaunchedServiceThatFailsCallsTheSwapOff() {
    TestClient ann = start(game("old"));
    ServiceProvider broken =
        plugin ->
            List.of(
                ServiceType.atBoot(
                    "desk",
                    context -> {
                      context.launch("clerk");
                      return new Service() {};
                    }),
                ServiceType.onDemand(
                    "clerk",
                    context -> {
                      throw new IllegalStateException("no desk");
                    }));

    assertThatThrownBy(() -> node.reload("game", broken))
        .hasMessageContaining("clerk failed: no desk");

    assertThat(ann.request(7, 1, null, String.class)).isEqualTo("old");
  }

  @Test
  void aPluginThatTheNodeHoldsSaysThatItNeedsARestart() {
    TestClient ann = start(game("old"));

    assertThatThrownBy(() -> node.reload("store-sqlite", game("new")))
        .hasMessageContaining("needs a restart, since it brings a StoreBackend");

    assertThat(ann.request(7, 1, null, String.class)).isEqualTo("old");
  }
}
