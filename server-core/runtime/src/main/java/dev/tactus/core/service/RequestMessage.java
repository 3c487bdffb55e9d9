package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A message that gets exactly one answer: a reply, a failure or a timeout, whichever comes first.
 * Any thread may answer it.
 */
public abstract class RequestMessage implements Message {
  private static final AtomicIntegerFieldUpdater<RequestMessage> ANSWERED =
      AtomicIntegerFieldUpdater.newUpdater(RequestMessage.class, "answered");

  protected final ServiceCell callee;
  final long deadline;
  private volatile int answered;

  protected RequestMessage(ServiceCell callee, long deadline) {
    this.callee = callee;
    this.deadline = deadline;
  }

  /** Runs the handler. */
  protected abstract void handle();

  /** Passes the reply on. If it throws, the sender gets a failure instead. */
  protected abstract void sendReply(@Nullable Object value);

  protected abstract void sendFailure(TactusException failure);

  /** The handler has returned and not answered yet. */
  protected void onDeferred() {
    callee.defer(this);
  }

  /** The idempotency key. */
  public Optional<String> key() {
    return Optional.empty();
  }

  @Override
  public final void deliver() {
    callee.cause = key().map(IdempotencyScope::new).orElse(null);
    try {
      handle();
    } catch (Throwable failure) {
      fail(failure);
    }
    if (!isAnswered()) {
      onDeferred();
    }
  }

  public final void reply(@Nullable Object value) {
    if (ANSWERED.compareAndSet(this, 0, 1)) {
      try {
        sendReply(value);
      } catch (Throwable unsendable) {
        sendFailure(callee.explain(unsendable));
      }
    }
  }

  public final void fail(Throwable failure) {
    reject(callee.explain(failure));
  }

  @Override
  public final void reject(TactusException why) {
    if (ANSWERED.compareAndSet(this, 0, 1)) {
      sendFailure(why);
    }
  }

  public final long deadline() {
    return deadline;
  }

  public final boolean isAnswered() {
    return answered != 0;
  }

  /** Whether it no longer needs to be timed out. */
  protected boolean isSettled() {
    return isAnswered();
  }

  /** The handler's view of this message. */
  protected final <T> Call<T> asCall(T data) {
    return new Call<>() {
      @Override
      public T data() {
        return data;
      }

      @Override
      public Optional<String> key() {
        return RequestMessage.this.key();
      }

      @Override
      public void reply(@Nullable Object value) {
        RequestMessage.this.reply(value);
      }

      @Override
      public void fail(Throwable failure) {
        RequestMessage.this.fail(failure);
      }
    };
  }
}
