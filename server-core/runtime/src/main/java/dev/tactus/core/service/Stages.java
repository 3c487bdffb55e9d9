package dev.tactus.core.service;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;

/** Helpers that {@link CompletableFuture} lacks. */
public final class Stages {
  private Stages() {}

  public static <T> void forward(CompletionStage<? extends T> from, CompletableFuture<T> to) {
    from.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            to.complete(value);
          } else {
            to.completeExceptionally(Failures.unwrap(failure));
          }
        });
  }

  /** Completes once all stages have, and fails if any of them failed. */
  public static CompletableFuture<Void> all(Collection<? extends CompletionStage<?>> stages) {
    return CompletableFuture.allOf(
        stages.stream()
            .map(CompletionStage::toCompletableFuture)
            .toArray(CompletableFuture<?>[]::new));
  }

  /** As {@link #all}, with their values in order. */
  public static <T> CompletionStage<List<T>> gather(List<CompletionStage<T>> stages) {
    return all(stages)
        .thenApply(
            done -> stages.stream().map(stage -> stage.toCompletableFuture().join()).toList());
  }

  /** Completes when the stage has, however it ends, or else when {@code limit} has passed. */
  public static CompletableFuture<Void> doneOrAfter(
      CompletionStage<?> stage, Scheduler clock, Duration limit) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    stage.whenComplete((value, failure) -> over.complete(null));
    if (!over.isDone()) {
      over.thenRun(clock.after(limit, () -> over.complete(null))::cancel);
    }
    return over;
  }

  /** Runs the steps one after another, and stops at the first that fails. */
  public static <T> CompletableFuture<?> inTurn(
      Collection<T> items, Function<T, CompletionStage<?>> step) {
    CompletableFuture<?> chain = completedFuture(null);
    for (T item : items) {
      chain = chain.thenCompose(earlier -> step.apply(item).thenRun(() -> {}));
    }
    return chain;
  }

  /** Returns the stage from {@code work}, or a failed stage if {@code work} throws. */
  public static <T> CompletionStage<T> attempt(Supplier<? extends CompletionStage<T>> work) {
    try {
      return work.get();
    } catch (RuntimeException failure) {
      return failedFuture(failure);
    }
  }

  /** Completes once {@code time} has passed. */
  public static CompletableFuture<Void> after(Scheduler clock, Duration time) {
    return doneOrAfter(new CompletableFuture<>(), clock, time);
  }

  /**
   * For {@code exceptionallyCompose}: tries {@code next} after a refusal for one of these reasons.
   */
  public static <T> Function<Throwable, CompletionStage<T>> onRefusal(
      Supplier<CompletionStage<T>> next, String... reasons) {
    return failure -> Failures.isOneOf(failure, reasons) ? next.get() : failedFuture(failure);
  }
}
