package dev.tactus.simulation;

import dev.tactus.simulation.world.Violation;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Runs many seeds, each on one of as many threads as there are cores. */
final class SeedRange {
  /** {@code digest} sums those of the seeds that have passed. */
  record Result(SortedMap<Long, String> failures, long digest) {}

  private SeedRange() {}

  /** With {@code stopsAtFailure}, the result has only the lowest seed that fails. */
  static Result run(long first, long count, boolean stopsAtFailure) throws InterruptedException {
    NavigableMap<Long, String> failures = new ConcurrentSkipListMap<>();
    AtomicLong next = new AtomicLong(first);
    AtomicLong digest = new AtomicLong();
    Runnable work =
        () -> {
          while (!stopsAtFailure || failures.isEmpty()) {
            long seed = next.getAndIncrement();
            if (seed >= first + count) {
              return;
            }
            try {
              digest.addAndGet(SeededRun.run(seed, null));
            } catch (Throwable failure) {
              failures.put(
                  seed,
                  failure instanceof Violation
                      ? String.valueOf(failure.getMessage())
                      : failure.toString());
            }
          }
        };
    List<Thread> threads =
        Stream.generate(() -> new Thread(work, "simulation"))
            .limit(Runtime.getRuntime().availableProcessors())
            .toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    return new Result(
        stopsAtFailure && !failures.isEmpty()
            ? failures.headMap(failures.firstKey(), true)
            : failures,
        digest.get());
  }
}
