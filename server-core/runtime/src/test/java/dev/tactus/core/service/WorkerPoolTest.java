package dev.tactus.core.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class WorkerPoolTest {
  private static final int MESSAGES = 1000;
  private static final int OUTSIDERS = 50;

  /** Notes what it gets in plain fields, as a service does. */
  private static final class Receiver {
    final Inbox inbox;
    final Map<Integer, List<Integer>> bySender = new HashMap<>();
    final AtomicInteger inside = new AtomicInteger();
    volatile boolean overlapped;

    Receiver(Workers workers) {
      inbox = new Inbox(workers);
    }

    void send(int sender, int number, CountDownLatch arrivals) {
      inbox.enqueue(
          () -> {
            if (inside.incrementAndGet() != 1 || !inbox.isOwnTurn()) {
              overlapped = true;
            }
            bySender.computeIfAbsent(sender, first -> new ArrayList<>()).add(number);
            inside.decrementAndGet();
            arrivals.countDown();
          });
    }
  }

  @Property(seed = "3", tries = 25)
  void messagesAllArriveInOrderAndOneAtATime(
      @ForAll @IntRange(min = 1, max = 4) int threads,
      @ForAll @IntRange(min = 1, max = 6) int senders,
      @ForAll @IntRange(min = 1, max = 8) int mailboxes)
      throws InterruptedException {
    try (WorkerPool pool = new WorkerPool(threads, new Simulation())) {
      List<Receiver> receivers =
          Stream.generate(() -> new Receiver(pool)).limit(mailboxes).toList();
      CountDownLatch arrivals = new CountDownLatch(senders * mailboxes * MESSAGES);
      List<Integer> numbers = IntStream.range(0, MESSAGES).boxed().toList();
      for (int i = 0; i < senders; i++) {
        int sender = i;
        Runnable sendAll =
            () -> numbers.forEach(n -> receivers.forEach(to -> to.send(sender, n, arrivals)));
        if (sender % 2 == 0) {
          new Thread(sendAll).start();
        } else {
          new Inbox(pool).enqueue(sendAll::run);
        }
      }
      assertThat(arrivals.await(30, TimeUnit.SECONDS)).isTrue();
      for (Receiver receiver : receivers) {
        assertThat(receiver.overlapped).isFalse();
        assertThat(receiver.bySender.values()).hasSize(senders).containsOnly(numbers);
      }
    }
  }

  @Test
  void aWorkerThatIsFallingAsleepMissesNoMessage() throws InterruptedException {
    try (WorkerPool pool = new WorkerPool(2, new Simulation())) {
      Inbox inbox = new Inbox(pool);
      Semaphore handled = new Semaphore(0);
      for (int i = 0; i < 2000; i++) {
        inbox.enqueue(handled::release);
        assertThat(handled.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
      }
    }
  }

  @Test
  void aServiceWithABacklogWaitsBehindOutsideMessages() throws InterruptedException {
    try (WorkerPool pool = new WorkerPool(1, new Simulation())) {
      Inbox busy = new Inbox(pool);
      assertThat(busyCallbacksBeforeOutsidersAreServed(pool, busy, busy)).isZero();
    }
  }

  @Test
  void servicesThatKeepEachOtherBusyGetOnlyEveryOtherTurn() throws InterruptedException {
    try (WorkerPool pool = new WorkerPool(1, new Simulation())) {
      assertThat(busyCallbacksBeforeOutsidersAreServed(pool, new Inbox(pool), new Inbox(pool)))
          .isBetween(OUTSIDERS / 2, OUTSIDERS);
    }
  }

  private static int busyCallbacksBeforeOutsidersAreServed(WorkerPool pool, Inbox one, Inbox other)
      throws InterruptedException {
    AtomicInteger callbacks = new AtomicInteger();
    AtomicInteger seen = new AtomicInteger();
    CountDownLatch served = new CountDownLatch(OUTSIDERS);
    CompletableFuture<Void> queued = new CompletableFuture<>();
    CompletableFuture<Void> entered = new CompletableFuture<>();
    other.enqueue(
        () -> {
          entered.complete(null);
          queued.join();
          rally(one, other, callbacks);
        });
    entered.join();
    for (int i = 0; i < OUTSIDERS; i++) {
      new Inbox(pool)
          .enqueue(
              () -> {
                seen.set(callbacks.get());
                served.countDown();
              });
    }
    queued.complete(null);
    assertThat(served.await(30, TimeUnit.SECONDS)).isTrue();
    return seen.get();
  }

  private static void rally(Inbox to, Inbox from, AtomicInteger callbacks) {
    to.enqueue(
        () -> {
          callbacks.incrementAndGet();
          rally(from, to, callbacks);
        });
  }

  @Test
  void whatAStuckWorkerWokeIsTakenByABusyOne() {
    try (WorkerPool pool = new WorkerPool(2, new Simulation())) {
      rally(new Inbox(pool), new Inbox(pool), new AtomicInteger());
      CompletableFuture<Void> taken = new CompletableFuture<>();
      new Inbox(pool)
          .enqueue(
              () -> {
                new Inbox(pool).enqueue(() -> taken.complete(null));
                taken.join();
              });
      assertThat(taken).succeedsWithin(Duration.ofSeconds(30));
    }
  }

  @Test
  void busyTimeIsTheMeanOverTheWorkers() {
    Simulation clock = new Simulation();
    CompletableFuture<Void> release = new CompletableFuture<>();
    try (WorkerPool pool = new WorkerPool(2, clock)) {
      new Inbox(pool).occupyUntil(release);
      await()
          .until(
              () ->
                  pool.workers.stream()
                      .allMatch(worker -> worker.getState() == Thread.State.WAITING));
      clock.stall(Duration.ofSeconds(4));
      assertThat(Duration.ofNanos(pool.meanBusyNanos())).hasSeconds(2);
    } finally {
      release.complete(null);
    }
  }
}
