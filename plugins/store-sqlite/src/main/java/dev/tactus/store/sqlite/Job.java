package dev.tactus.store.sqlite;

import dev.tactus.api.TactusException;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** One operation. It may be run more than once, and is answered only when a run is committed. */
final class Job<T> {
  /** To refuse, it throws a {@link TactusException} before it has written anything. */
  interface Work<T> {
    T run(Tables tables) throws SQLException;
  }

  private final long size;
  private final Work<T> work;
  private final CompletableFuture<T> outcome = new CompletableFuture<>();

  Job(long size, Work<T> work) {
    this.size = size;
    this.work = work;
  }

  /** The characters of JSON that it holds while it waits. */
  long size() {
    return size;
  }

  CompletionStage<T> outcome() {
    return outcome;
  }

  /** Does the work, and returns a task that delivers the answer after the commit. */
  Runnable run(Tables tables) throws SQLException {
    try {
      T result = work.run(tables);
      return () -> outcome.complete(result);
    } catch (TactusException refusal) {
      return () -> fail(refusal);
    }
  }

  void fail(Throwable failure) {
    outcome.completeExceptionally(failure);
  }
}
