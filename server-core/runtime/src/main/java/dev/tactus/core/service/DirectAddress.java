package dev.tactus.core.service;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.value.Payload;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The address of a service that has a handle. */
final class DirectAddress extends ServiceAddress {
  private final Supplier<@Nullable ServiceCell> local;

  /** The handle to use when this node has no such service. */
  private final LongSupplier remoteHandle;

  DirectAddress(
      ServiceCell from, LongSupplier remoteHandle, Supplier<@Nullable ServiceCell> local) {
    super(from);
    this.remoteHandle = remoteHandle;
    this.local = local;
  }

  @Override
  public long handle() {
    ServiceCell to = local.get();
    return to == null ? remoteHandle.getAsLong() : to.handle();
  }

  @Override
  public boolean isAlive() {
    ServiceCell to = local.get();
    return to == null
        ? from.services.remote.reaches(remoteHandle.getAsLong())
        : from.services.find(to.handle()) != null;
  }

  @Override
  boolean post(
      String method,
      Payload payload,
      @Nullable String key,
      @Nullable Replies caller,
      long deadline) {
    ServiceCell to = local.get();
    if (to != null) {
      return to.offer(new ServiceMessage<>(to, method, payload, key, caller, deadline));
    }
    long handle = remoteHandle.getAsLong();
    Envelope message = new Envelope(method, payload, key, caller, deadline);
    return from.services.remote.reaches(handle)
        ? from.services.remote.send(handle, message)
        : from.services.deliver(handle, message);
  }

  @Override
  public void stop() {
    ServiceCell to = local.get();
    if (to != null) {
      to.post(to::exit);
    } else {
      from.services.remote.stop(remoteHandle.getAsLong());
    }
  }

  /** The watch is removed when either of the two services ends. */
  @Override
  public void watch(ServiceCell watcher, Runnable onExit) {
    AtomicReference<Runnable> cancel = new AtomicReference<>(() -> {});
    Runnable withdraw = () -> requireNonNull(cancel.get()).run();
    Runnable notice =
        () ->
            watcher.post(
                () -> {
                  watcher.disown(withdraw);
                  onExit.run();
                });
    ServiceCell watched = local.get();
    watcher.own(withdraw);
    cancel.set(
        watched != null
            ? watched.watch(notice)
            : from.services.remote.watch(remoteHandle.getAsLong(), notice));
  }
}
