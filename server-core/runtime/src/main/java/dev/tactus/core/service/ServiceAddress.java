package dev.tactus.core.service;

import dev.tactus.api.service.ServiceRef;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.Payload;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One service's reference to another. The target is looked up at each use. */
public abstract sealed class ServiceAddress implements ServiceRef
    permits DirectAddress, KeyedAddress {
  final ServiceCell from;

  ServiceAddress(ServiceCell from) {
    this.from = from;
  }

  public static ServiceAddress of(ServiceCell from, ServiceCell to) {
    return new DirectAddress(from, to::handle, () -> to);
  }

  public static ServiceAddress ofHandle(ServiceCell from, long handle) {
    ServiceCell here = from.services.find(handle);
    // Holding another generation's service would keep its classes loaded.
    return here != null && here.plugin().equals(from.plugin())
        ? of(from, here)
        : new DirectAddress(from, () -> handle, () -> from.services.find(handle));
  }

  /**
   * Resolves to the boot service of that type in the sender's plugin, or else to the service
   * registered under that name.
   */
  public static ServiceAddress ofName(ServiceCell from, String name) {
    String ownName = from.plugin().id() + "/" + name;
    LongSupplier remoteHandle =
        () -> {
          long own = from.services.remote.holderOf(ownName, from.handle());
          return own != 0 ? own : from.services.remote.holderOf(name, from.handle());
        };
    return new DirectAddress(
        from,
        remoteHandle,
        () -> {
          ServiceCell own = from.services.find(ownName, from.plugin());
          return own != null ? own : from.services.find(name, from.plugin());
        });
  }

  /** {@code type} begins with its plugin's id. */
  public static ServiceAddress ofKey(ServiceCell from, String type, String key) {
    return new KeyedAddress(from, type, key);
  }

  /** Returns whether the message was queued. If not, {@code caller} has been given the failure. */
  abstract boolean post(
      String method,
      Payload payload,
      @Nullable String key,
      @Nullable Replies caller,
      long deadline);

  /** Runs {@code onExit} on the turn of {@code watcher}, once the service has ended. */
  public abstract void watch(ServiceCell watcher, Runnable onExit);

  @Override
  public final boolean send(String method, @Nullable Object data) {
    Payload payload = from.plugin().values().pack(data);
    IdempotencyScope cause = from.isOwnTurn() ? from.key.scope() : null;
    String key = null;
    if (cause != null) {
      key = cause.deriveFor(method).encode();
      cause.onChange();
    }
    return !from.group().isRevoked() && post(method, payload, key, null, TimerQueue.NEVER);
  }

  @Override
  public final <R> CompletionStage<R> call(
      String method, @Nullable Object data, Class<R> replyType) {
    return call(method, data, replyType, from.services.callTimeout());
  }

  @Override
  public final <R> CompletionStage<R> call(
      String method, @Nullable Object data, Class<R> replyType, Duration deadline) {
    from.requireOwnTurn();
    Payload payload = from.plugin().values().pack(data);
    return from.key.call(method, key -> call(method, payload, key, replyType, deadline));
  }

  /** Calls with an idempotency key that the caller supplies. */
  public final <R> CompletionStage<R> call(
      String method, Payload payload, @Nullable String key, Class<R> replyType, Duration deadline) {
    long due = from.services.clock.nanos() + Durations.nanos(deadline);
    OpenCall<R> call = new OpenCall<>(from, from.plugin().values().dataType(replyType), due);
    if (from.group().isRevoked()) {
      call.fail(Failures.nodeLost());
    } else {
      post(method, payload, key, call, due);
    }
    return call.stage;
  }
}
