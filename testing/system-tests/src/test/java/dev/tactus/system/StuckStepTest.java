package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomRef;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.core.boot.Machine;
import dev.tactus.core.boot.Node;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.service.WorkerPool;
import dev.tactus.core.value.Entropy;
import dev.tactus.recorder.FileRecorder;
import dev.tactus.spi.admin.RoomControl;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real workers under a virtual clock, and a room whose tick never returns. */
class StuckStepTest {
  private final Simulation clock = new Simulation();
  private final AtomicInteger begun = new AtomicInteger();
  private final AtomicInteger aborted = new AtomicInteger();
  private volatile boolean hangs;
  private Node node;

  private final class Zone implements Room {
    @Override
    public void onTick() {
      if (hangs) {
        try {
          begun.incrementAndGet();
          while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
          }
        } finally {
          aborted.incrementAndGet();
        }
      }
    }
  }

  @BeforeEach
  void start(@TempDir Path home) throws IOException {
    WorkerPool workers = new WorkerPool(1, clock);
    BlockingPool threads = new BlockingPool("test", 4);
    Machine machine =
        new Machine(
            clock,
            workers,
            threads,
            threads,
            threads,
            (cluster, loops) -> {
              throw new AssertionError("the node runs alone");
            },
            (request, over) -> new CompletableFuture<>(),
            new Entropy(new Random()),
            () -> {
              workers.close();
              threads.close();
            });
    node = new Node(home, new ConfReader(home, Map.of()).parse("", "", List.of()), machine);
    CompletableFuture<RoomRef> made = new CompletableFuture<>();
    RoomProvider rooms =
        plugin ->
            List.of(
                RoomType.of("zone", room -> new Zone()).tickHertz(10).keepEmpty(RoomType.FOREVER));
    ServiceProvider services =
        plugin ->
            List.of(
                ServiceType.atBoot(
                    "main",
                    context -> {
                      context.rooms().getOrCreate("zone", "world", null).thenAccept(made::complete);
                      return new Service() {};
                    }));
    node.startEmbedded(
        List.of(
            new EmbeddedPlugin("recorder", FileRecorder.class),
            new EmbeddedPlugin("game", List.of(rooms, services))));
    runUntil(made::isDone);
  }

  @AfterEach
  void crash() {
    node.abandon();
  }

  private void runUntil(BooleanSupplier condition) {
    await()
        .atMost(TactusCommand.PATIENCE)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(20))
        .until(
            () -> {
              clock.advance(Duration.ofMillis(10));
              return condition.getAsBoolean();
            });
  }

  private List<RoomControl.Suspended> suspended() {
    return node.control().rooms().suspended();
  }

  @Test
  void aStepIsAbortedAfterThirtySecondsAndItsMatchWaitsIfItHappensAgain() {
    hangs = true;
    for (int time : List.of(1, 2)) {
      runUntil(() -> begun.get() == time);
      clock.advance(Duration.ofSeconds(29));
      assertThat(suspended())
          .singleElement()
          .extracting(RoomControl.Suspended::cause)
          .asString()
          .contains("a step doesn't return", "Zone.onTick");
      assertThat(aborted).hasValue(time - 1);
      runUntil(() -> aborted.get() == time);
    }

    runUntil(
        () ->
            suspended().get(0).cause().contains("more than once")
                && suspended().get(0).nextTry() != null);
    assertThat(Duration.between(clock.now(), suspended().get(0).nextTry()))
        .isBetween(Duration.ofMinutes(14), Duration.ofMinutes(15));
    assertThat(begun).hasValue(2);

    hangs = false;
    CompletableFuture<Void> retried =
        node.control().rooms().retry(suspended().get(0).room()).toCompletableFuture();
    runUntil(retried::isDone);
    assertThat(retried).isCompleted();
    assertThat(node.control().rooms().list("", "", 1).total()).isOne();
  }
}
