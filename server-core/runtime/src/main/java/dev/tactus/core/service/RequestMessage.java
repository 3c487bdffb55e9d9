package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import dev.tactus.core.timer.TimerQueue;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Consumer;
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

  /** Null unless the message has a key that is checked. See {@link RepeatCheck#check}. */
  volatile @Nullable CompletableFuture<Optional<IdempotencyScope>> check;

  private volatile @Nullable IdempotencyScope scope;

  /** Whether its handler has answered, although the answer may still be on its way to the store. */
  private volatile boolean isHandled;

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

  /** The key under which repeats of this message are recognised. */
  protected @Nullable MessageKey messageKey() {
    return null;
  }

  /** Copies a reply into a form that can wait, and that {@link #sendReply} takes too. */
  protected @Nullable Object snapshot(@Nullable Object reply) {
    return reply;
  }

  /** See {@link MessageLanes}. */
  protected long lane() {
    return MessageLanes.SHARED;
  }

  public boolean isFromClient() {
    return false;
  }

  /**
   * Whether it asks to enter or leave a room. Its success is then a change in itself, and its reply
   * must leave before the room's next push.
   */
  public boolean changesSeat() {
    return false;
  }

  /** Whether its sender wants no answer. */
  public final boolean isSend() {
    return deadline == TimerQueue.NEVER;
  }

  public final ServiceCell callee() {
    return callee;
  }

  @Override
  public final RequestMessage request() {
    return this;
  }

  /** A message that stands in for this request. {@code deliver} must deliver or reject it. */
  public final Message wrap(Runnable deliver, Consumer<TactusException> onReject) {
    return new Message() {
      @Override
      public void deliver() {
        deliver.run();
      }

      @Override
      public void reject(TactusException why) {
        onReject.accept(why);
        RequestMessage.this.reject(why);
      }

      @Override
      public RequestMessage request() {
        return RequestMessage.this;
      }
    };
  }

  @Override
  public final void deliver() {
    CompletableFuture<Optional<IdempotencyScope>> checked = check;
    if (checked == null) {
      run(null);
    } else {
      checked.join().ifPresent(this::run);
    }
  }

  /** Runs the handler of a repeat that has waited in vain for the first answer. */
  public final void runLater(IdempotencyScope again) {
    scope = again;
    callee.post(Message.of(() -> run(again), this::reject));
  }

  private void run(@Nullable IdempotencyScope keyed) {
    callee.key.actFor(keyed);
    if (keyed != null) {
      scope = keyed;
      keyed.onStart();
    }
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
    IdempotencyScope keyed = scope;
    if (keyed == null) {
      send(value, null);
      return;
    }
    Object reply;
    try {
      reply = snapshot(value);
    } catch (Throwable unsendable) {
      fail(unsendable);
      return;
    }
    isHandled = true;
    keyed.onAnswer(this, new Answer(reply, null));
  }

  public final void fail(Throwable failure) {
    IdempotencyScope keyed = scope;
    if (keyed == null) {
      send(null, callee.explain(failure));
    } else {
      isHandled = true;
      keyed.onAnswer(this, Answer.of(callee.explain(failure)));
    }
  }

  /** After a timeout the handler goes on, and its answer is kept for a repeat. */
  @Override
  public final void reject(TactusException why) {
    if (why.code() != 504) {
      if (isHandled) {
        return;
      }
      Optional.ofNullable(scope).ifPresent(IdempotencyScope::onDropped);
      Optional.ofNullable(check)
          .ifPresent(
              checked -> checked.thenAccept(run -> run.ifPresent(IdempotencyScope::onDropped)));
    }
    send(null, why);
  }

  /** Gives the sender an answer, unless it has had one. */
  public final void send(Answer answer) {
    send(answer.reply(), answer.failure());
  }

  private void send(@Nullable Object value, @Nullable TactusException failure) {
    if (!ANSWERED.compareAndSet(this, 0, 1)) {
      return;
    }
    if (failure != null) {
      sendFailure(failure);
      return;
    }
    try {
      sendReply(value);
    } catch (Throwable unsendable) {
      sendFailure(callee.explain(unsendable));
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
