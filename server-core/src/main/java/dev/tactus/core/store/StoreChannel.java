package dev.tactus.core.store;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** How one service's or room's operations reach the backend, and their results come back. */
public interface StoreChannel {
  <R> CompletionStage<R> run(Operation<R> operation);

  /** The idempotency key of the write that is about to be made, if it has one. */
  @Nullable String keyFor(String what);

  /** Has a stage of several operations end as part of the work that began it. */
  <T> CompletionStage<T> rejoin(CompletionStage<T> stage);
}
