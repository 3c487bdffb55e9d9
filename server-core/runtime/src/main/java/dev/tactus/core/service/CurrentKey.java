package dev.tactus.core.service;

import dev.tactus.core.mend.jdk.CurrentRequest;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The keyed message that a service is working for, if any. Use it only on that service's turn. */
public final class CurrentKey {
  private @Nullable IdempotencyScope scope;

  CurrentKey() {}

  /** The keyed message whose work the current callback does, if any. */
  public @Nullable IdempotencyScope scope() {
    return scope;
  }

  /** A keyed message's handler has its own chance, so that it draws the same if it runs again. */
  void actFor(@Nullable IdempotencyScope other) {
    if (scope != other) {
      scope = other;
      CurrentRequest.set(other == null ? null : other::chance);
    }
  }

  /** Does work on behalf of that message, or of none. */
  public <T> T within(@Nullable IdempotencyScope other, Supplier<T> work) {
    IdempotencyScope outer = scope;
    actFor(other);
    try {
      return work.get();
    } finally {
      actFor(outer);
    }
  }

  /**
   * Has a later callback go on with the current keyed message, if that is still unanswered then. A
   * callback that outlives the answer runs without the key, so it counts as a change.
   */
  public Runnable carryInto(Runnable callback) {
    IdempotencyScope origin = scope;
    if (origin == null || !origin.isAwaited()) {
      noteChange();
      return callback;
    }
    return new Carried(origin, callback);
  }

  /** A timer's or posted task's callback, which a keyed message is waiting for. */
  final class Carried implements Runnable {
    private final IdempotencyScope origin;
    private final Runnable callback;

    private Carried(IdempotencyScope origin, Runnable callback) {
      this.origin = origin;
      this.callback = callback;
      origin.callbacks.incrementAndGet();
    }

    void cancel() {
      origin.callbacks.decrementAndGet();
    }

    @Override
    public void run() {
      origin.callbacks.decrementAndGet();
      actFor(origin.isAwaited() ? origin : null);
      try {
        callback.run();
      } finally {
        actFor(null);
      }
    }
  }

  /** Makes a call under a key derived from the current message's, or under none if it has none. */
  public <R> CompletionStage<R> call(
      String what, Function<@Nullable String, CompletionStage<R>> call) {
    IdempotencyScope origin = scope;
    if (origin == null) {
      return call.apply(null);
    }
    MessageKey key = origin.deriveFor(what);
    CompletionStage<R> reply = call.apply(key.encode());
    origin.onCall(key, reply.toCompletableFuture());
    return reply;
  }

  /** Notes that the current message changes something outside the store. */
  public void noteChange() {
    if (scope != null) {
      scope.onChange();
    }
  }

  /** Derives an idempotency key for a write or call. Null if the current message has no key. */
  public @Nullable String derive(String what) {
    return scope == null ? null : scope.derive(what);
  }

  /** Makes the next {@link #derive} for the same target return this key again. */
  public void giveBack(String what, String key) {
    if (scope != null) {
      scope.giveBack(what, key);
    }
  }
}
