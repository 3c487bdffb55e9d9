package dev.tactus.core.timer;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Repeats an attempt, with pauses that double from {@code first} up to {@code longest}. */
public record Backoff(Duration first, Duration longest) {
  /**
   * Gives the outcome of the first attempt that succeeds.
   *
   * @param timer runs a task after a pause, on the thread that attempts should run on
   * @param mayRetry gets each failure; the stage fails with the first that it refuses
   */
  public <T> CompletableFuture<T> retry(
      BiConsumer<Duration, Runnable> timer,
      Supplier<? extends CompletionStage<T>> attempt,
      Predicate<Throwable> mayRetry) {
    CompletableFuture<T> outcome = new CompletableFuture<>();
    new Runnable() {
      private int failures;

      @Override
      public void run() {
        completedFuture(attempt)
            .thenCompose(Supplier::get)
            .whenComplete(
                (value, failure) -> {
                  if (failure == null) {
                    outcome.complete(value);
                  } else if (mayRetry.test(failure)) {
                    timer.accept(pauseAfter(++failures), this);
                  } else {
                    outcome.completeExceptionally(failure);
                  }
                });
      }
    }.run();
    return outcome;
  }

  public Duration pauseAfter(int failures) {
    Duration doubled = first.multipliedBy(1L << Math.min(failures - 1, 20));
    return doubled.compareTo(longest) < 0 ? doubled : longest;
  }
}
