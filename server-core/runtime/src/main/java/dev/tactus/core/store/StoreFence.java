package dev.tactus.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Backoff;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.store.FencedStore;
import dev.tactus.spi.store.StoreBackend;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the writes of a replaced owner out of the store. Each write carries this node's name and a
 * term, which the store checks. Safe on any thread.
 */
public final class StoreFence {
  /** The writes that were made under one term number. */
  private static final class Term {
    final String node;
    final long number;
    final CompletableFuture<Void> drained = new CompletableFuture<>();
    int inFlight;

    /** Whether a write has failed in such a way that it may yet be applied. */
    volatile boolean isInDoubt;

    Term(String node, long number) {
      this.node = node;
      this.number = number;
    }
  }

  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(1));

  private final @Nullable FencedStore store;
  private final Scheduler clock;
  private Term term = new Term("", 0);
  private CompletionStage<?> settled = completedFuture(null);

  StoreFence(@Nullable StoreBackend backend, Scheduler clock) {
    this.store = backend instanceof FencedStore fenced ? fenced : null;
    this.clock = clock;
  }

  /** Names this node in the writes that follow. */
  public synchronized void writeAs(String node) {
    begin(new Term(node, 1));
  }

  private void begin(Term next) {
    if (store != null) {
      term = next;
      store.writeAs(next.node, next.number);
    }
  }

  /** Starts a write, and counts it in the current term. */
  <R> CompletionStage<R> write(Supplier<CompletionStage<R>> write) {
    return store == null ? write.get() : writeInTerm(write);
  }

  private synchronized <R> CompletionStage<R> writeInTerm(Supplier<CompletionStage<R>> write) {
    Term own = term;
    own.inFlight++;
    return Stages.attempt(write)
        .whenComplete(
            (value, failure) -> {
              if (failure != null
                  && !(Failures.unwrap(failure) instanceof TactusException known
                      && known.code() < 500)) {
                own.isInDoubt = true;
              }
              if (finish(own)) {
                own.drained.complete(null);
              }
            });
  }

  private synchronized boolean finish(Term own) {
    return --own.inFlight == 0 && !own.equals(term);
  }

  /**
   * Completes once each write so far has been applied or never can be. Wait for this before giving
   * a key to its next owner.
   */
  public synchronized CompletionStage<?> settle() {
    Term ended = term;
    if (ended.inFlight > 0 || ended.isInDoubt) {
      begin(new Term(ended.node, ended.number + 1));
      if (ended.inFlight == 0) {
        ended.drained.complete(null);
      }
      settled =
          settled
              .thenCompose(earlier -> ended.drained)
              .thenCompose(
                  drained ->
                      ended.isInDoubt ? bar(ended.node, ended.number) : completedFuture(null));
    }
    return settled;
  }

  /** Completes once no write of a lost node can be applied any more. */
  public CompletionStage<Void> bar(String node) {
    return bar(node, Long.MAX_VALUE);
  }

  private CompletionStage<Void> bar(String node, long upTo) {
    FencedStore fenced = store;
    return fenced == null
        ? completedFuture(null)
        : BACKOFF.retry(clock::after, () -> fenced.bar(node, upTo), failure -> true);
  }
}
