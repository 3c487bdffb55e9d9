package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import dev.tactus.core.value.Payload;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One service's message to another: a call if someone awaits the answer, else a send. */
final class ServiceMessage<T> extends RequestMessage implements Call<T> {
  private final String method;
  private final Payload payload;
  private final @Nullable MessageKey key;
  private final @Nullable Replies caller;
  private @Nullable T data;

  ServiceMessage(
      ServiceCell callee,
      String method,
      Payload payload,
      @Nullable String key,
      @Nullable Replies caller,
      long deadline) {
    super(callee, deadline);
    this.method = method;
    this.payload = payload;
    this.key = key == null ? null : MessageKey.decode(key, callee.name());
    this.caller = caller;
  }

  @Override
  public Optional<String> key() {
    return Optional.ofNullable(key).map(MessageKey::value);
  }

  @Override
  protected @Nullable MessageKey messageKey() {
    return key;
  }

  @Override
  protected Payload snapshot(@Nullable Object reply) {
    return reply instanceof Payload ready ? ready : callee.plugin().values().pack(reply);
  }

  @Override
  @SuppressWarnings("NullAway") // Null only for Void.
  public T data() {
    return data;
  }

  @Override
  @SuppressWarnings("unchecked") // T is whatever the handler takes, and only the handler sees it.
  protected void handle() {
    Handler<T> handler = (Handler<T>) callee.methods().find(method);
    if (handler == null) {
      throw new TactusException(
          404, "no_method", callee.name() + " has no handler for '" + method + "'.");
    }
    data = handler.dataType().read(payload);
    handler.code().accept(this);
  }

  @Override
  protected void onDeferred() {
    if (caller != null) {
      super.onDeferred();
    }
  }

  @Override
  protected void sendReply(@Nullable Object value) {
    if (caller != null) {
      caller.succeed(snapshot(value));
    }
  }

  @Override
  protected void sendFailure(TactusException failure) {
    if (caller != null) {
      caller.fail(failure);
    } else if (failure.code() < 500 && callee.services.dropWarnings.tryPass()) {
      // A send has no caller to tell. Bugs and full mailboxes are logged elsewhere, so the rest is
      // logged here.
      ServiceCell.LOG.warn("A send of '{}' failed: {}", method, failure.getMessage());
    }
  }
}
