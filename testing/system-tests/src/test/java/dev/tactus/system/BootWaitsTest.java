package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tactus.api.TactusException;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.core.boot.Machine;
import dev.tactus.core.boot.Node;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.service.StuckService;
import dev.tactus.core.value.Entropy;
import dev.tactus.recorder.FileRecorder;
import dev.tactus.spi.admin.RoomControl;
import dev.tactus.spi.admin.ServiceControl;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a boot waits for, on a virtual clock. Replays, and the service {@code slow/main}, get
 * nowhere until they are released.
 */
class BootWaitsTest {

  @TempDir Path home;
  private Simulation clock;
  private CompletableFuture<Void> release;
  private Node node;
  private ServiceContext game;

  private void boot(EmbeddedPlugin other) throws IOException {
    Conf conf = new ConfReader(home, Map.of()).parse("", "", List.of());
    Simulation simulation = new Simulation();
    CompletableFuture<Void> released = new CompletableFuture<>();
    BlockingPool threads = new BlockingPool("test", 4);
    Machine machine =
        new Machine(
            simulation,
            new StuckService(simulation, "slow/main", released),
            threads,
            simulation,
            work -> released.thenRunAsync(work, threads),
            (cluster, loops) -> {
              throw new AssertionError("the node runs alone");
            },
            (request, over) -> new CompletableFuture<>(),
            new Entropy(new Random()),
            threads::close);
    clock = simulation;
    release = released;
    node = new Node(home, conf, machine);
    RoomProvider rooms =
        plugin -> List.of(RoomType.of("zone", room -> new Room() {}).keepEmpty(RoomType.FOREVER));
    ServiceProvider services =
        plugin ->
            List.of(
                ServiceType.onEveryNode(
                    "main",
                    context -> {
                      game = context;
                      return new Service() {};
                    }));
    node.startEmbedded(List.of(other, new EmbeddedPlugin("game", List.of(rooms, services))));
  }

  @AfterEach
  void crash() {
    if (node != null) {
      node.abandon();
      node = null;
    }
  }

  @Test
  void aPluginWhoseServiceDoesNotStartIsLeftOut() throws IOException {
    ServiceProvider slow =
        plugin -> List.of(ServiceType.atBoot("main", context -> new Service() {}));
    boot(new EmbeddedPlugin("slow", slow));

    assertThat(node.plugins().faults())
        .containsExactly("Plugin slow is left out: its service main didn't start in 30 s");
    assertThat(node.plugins().all()).map(Generation::id).containsExactly("game");
    assertThat(secondsPassed()).as("for its start, and again for its stop").isEqualTo(60);

    release.complete(null);
    clock.settle();
    CompletableFuture<ServiceControl.Page> left =
        node.control()
            .services()
            .list("slow/main", ServiceControl.Order.HANDLE, 9)
            .toCompletableFuture();
    until(left::isDone);
    assertThat(left.join().total()).isZero();
  }

  @Test
  void aNodeStartsWithoutASlowReplayAndMakesNoSecondRoomForItsKey() throws IOException {
    String world = rebootWithoutItsRoom(new EmbeddedPlugin("recorder", FileRecorder.class));
    assertThat(getOrCreate("world")).isEqualTo(world);
    assertThat(rooms()).isEmpty();

    release.complete(null);
    until(() -> rooms().equals(List.of(world)));
    assertThat(getOrCreate("world")).isEqualTo(world);
    until(() -> getOrCreate("another").matches("\\d+"));
  }

  /** Gives the id of the room that the first run made. */
  private String rebootWithoutItsRoom(EmbeddedPlugin journal) throws IOException {
    boot(journal);
    release.complete(null);
    String world = getOrCreate("world");
    assertThat(rooms()).containsExactly(world);
    crash();

    boot(journal);
    assertThat(secondsPassed()).isEqualTo(120);
    assertThat(rooms()).isEmpty();
    return world;
  }

  private long secondsPassed() {
    return Duration.ofNanos(clock.nanos()).toSeconds();
  }

  private List<String> rooms() {
    return game.plugin().platform().node().rooms().list("", "", 9).rooms().stream()
        .map(RoomControl.Entry::room)
        .toList();
  }

  /** Gives the room's id, or the failure's code and reason. */
  private String getOrCreate(String key) {
    CompletableFuture<ServiceContext> onTurn = new CompletableFuture<>();
    game.post(() -> onTurn.complete(game));
    CompletableFuture<String> asked =
        onTurn
            .thenCompose(context -> context.rooms().getOrCreate("zone", key, null))
            .handle(
                (room, failure) ->
                    failure != null && Failures.unwrap(failure) instanceof TactusException refusal
                        ? refusal.code() + " " + refusal.reason()
                        : room.id());
    until(asked::isDone);
    return asked.join();
  }

  private void until(BooleanSupplier condition) {
    await()
        .atMost(TactusCommand.PATIENCE)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(5))
        .until(
            () -> {
              clock.settle();
              return condition.getAsBoolean();
            });
  }
}
