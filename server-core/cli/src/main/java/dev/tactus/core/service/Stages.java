package dev.tactus.core.service;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** What {@link CompletableFuture} lacks. */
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

  /** Completes once all have, and fails then if any has failed. */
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

  /** The stage that {@code work} gives, or one that has failed with what it throws. */
  public static <T> CompletionStage<T> attempt(Supplier<? extends CompletionStage<T>> work) {
    try {
      return work.get();
    } catch (RuntimeException failure) {
      return failedFuture(failure);
    }
  }
}
