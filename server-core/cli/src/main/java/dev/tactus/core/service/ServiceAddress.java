package dev.tactus.core.service;

import dev.tactus.api.service.ServiceRef;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.Payload;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One service's way to another, which is looked up at each use. */
public final class ServiceAddress implements ServiceRef {
  private final ServiceCell from;
  private final Supplier<@Nullable ServiceCell> lookup;

  /** The handle to use when this node has no such service. */
  private final LongSupplier elsewhere;

  private ServiceAddress(
      ServiceCell from, LongSupplier elsewhere, Supplier<@Nullable ServiceCell> lookup) {
    this.from = from;
    this.elsewhere = elsewhere;
    this.lookup = lookup;
  }

  public static ServiceAddress of(ServiceCell from, ServiceCell to) {
    return new ServiceAddress(from, to::handle, () -> to);
  }

  public static ServiceAddress ofHandle(ServiceCell from, long handle) {
    ServiceCell here = from.services.find(handle);
    // Holding another generation's service would keep its classes loaded.
    return here != null && here.plugin().equals(from.plugin())
        ? of(from, here)
        : new ServiceAddress(from, () -> handle, () -> from.services.find(handle));
  }

  /** The sender's own plugin's boot service of that type, or else whoever has the name. */
  public static ServiceAddress ofName(ServiceCell from, String name) {
    String ownName = from.plugin().id() + "/" + name;
    LongSupplier elsewhere =
        () -> {
          long own = from.services.remote().holderOf(ownName, from.handle());
          return own != 0 ? own : from.services.remote().holderOf(name, from.handle());
        };
    return new ServiceAddress(
        from,
        elsewhere,
        () -> {
          ServiceCell own = from.services.find(ownName, from.plugin());
          return own != null ? own : from.services.find(name, from.plugin());
        });
  }

  @Override
  public long handle() {
    ServiceCell to = lookup.get();
    return to == null ? elsewhere.getAsLong() : to.handle();
  }

  @Override
  public boolean isAlive() {
    ServiceCell to = lookup.get();
    return to == null
        ? from.services.remote().reaches(elsewhere.getAsLong())
        : from.services.find(to.handle()) != null;
  }

  @Override
  public boolean send(String method, @Nullable Object data) {
    Payload payload = from.plugin().values().pack(data);
    return post(
        method, payload, from.isOwnTurn() ? from.deriveKey(method) : null, null, TimerQueue.NEVER);
  }

  private boolean post(
      String method,
      Payload payload,
      @Nullable String key,
      @Nullable Replies caller,
      long deadline) {
    ServiceCell to = lookup.get();
    if (to != null) {
      return to.offer(new ServiceMessage<>(to, method, payload, key, caller, deadline));
    }
    long handle = elsewhere.getAsLong();
    return from.services.remote().reaches(handle)
        ? from.services.remote().send(handle, method, payload, key, caller, deadline)
        : from.services.deliver(handle, method, payload, key, caller, deadline);
  }

  @Override
  public <R> CompletionStage<R> call(String method, @Nullable Object data, Class<R> replyType) {
    return call(method, data, replyType, from.services.callTimeout());
  }

  @Override
  public <R> CompletionStage<R> call(
      String method, @Nullable Object data, Class<R> replyType, Duration deadline) {
    from.requireOwnTurn();
    return call(
        method, from.plugin().values().pack(data), from.deriveKey(method), replyType, deadline);
  }

  /** Calls under an idempotency key of the caller's own. */
  public <R> CompletionStage<R> call(
      String method, Payload payload, @Nullable String key, Class<R> replyType, Duration deadline) {
    long due = from.services.clock.nanos() + Durations.nanos(deadline);
    OpenCall<R> call = new OpenCall<>(from, from.plugin().values().dataType(replyType), due);
    post(method, payload, key, call, due);
    return call.stage;
  }

  @Override
  public void stop() {
    ServiceCell to = lookup.get();
    if (to != null) {
      to.post(to::exit);
    } else {
      from.services.remote().stop(elsewhere.getAsLong());
    }
  }

  /** Runs {@code onExit} on the turn of {@code watcher}, once the service has ended. */
  public void watch(ServiceCell watcher, Runnable onExit) {
    ServiceCell watched = lookup.get();
    if (watched == null) {
      from.services
          .remote()
          .exitOf(elsewhere.getAsLong())
          .whenComplete((ended, lost) -> watcher.post(onExit::run));
    } else {
      new Watch(watcher, watched, onExit).begin();
    }
  }

  /** Whichever of the two services ends first takes the watch out of the other. */
  private static final class Watch {
    private final ServiceCell watcher;
    private final ServiceCell watched;
    private final Runnable onExit;
    private final Runnable notice = this::tellWatcher;
    private final Runnable withdrawal = this::withdraw;

    Watch(ServiceCell watcher, ServiceCell watched, Runnable onExit) {
      this.watcher = watcher;
      this.watched = watched;
      this.onExit = onExit;
    }

    void begin() {
      watcher.own(withdrawal);
      watched.onExit(notice);
    }

    private void tellWatcher() {
      watcher.post(
          () -> {
            watcher.disown(withdrawal);
            onExit.run();
          });
    }

    private void withdraw() {
      watched.cancelOnExit(notice);
    }
  }
}
