package dev.tactus.core.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.StopReason;
import dev.tactus.core.value.DataType;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running service: its mailbox, its life from launch to exit, and all that it owns. Collections
 * are made on first use, to keep an idle service small.
 */
public final class ServiceCell extends Mailbox {
  static final Logger LOG = LoggerFactory.getLogger("service");
  private static final long BACKLOG_QUIET_NANOS = Duration.ofSeconds(10).toNanos();

  final Services services;
  private volatile PluginScope plugin;
  private final String type;
  private final long handle;
  private final ServiceGroup group;
  private @Nullable Service service;
  private @Nullable ServiceTimers timers;
  private @Nullable Methods methods;
  private @Nullable PendingRequests deferred;
  private @Nullable Set<Runnable> owned;
  private @Nullable Set<Runnable> watchers;
  private @Nullable Advertisements adverts;
  private @Nullable Deque<Message> held;
  private volatile @Nullable MessageLanes lanes;
  private boolean awaitsRelease;
  private boolean exitAsked;
  private StopReason stopReason = StopReason.EXIT;

  /** How many of its calls and other stages have yet to complete. */
  private int awaited;

  public final CurrentKey key = new CurrentKey();
  private volatile @Nullable TactusException whyGone;
  private volatile int heldCount;
  private volatile int warnedLength;
  private volatile long warnedAt;

  ServiceCell(Services services, PluginScope plugin, String type, long handle, ServiceGroup group) {
    super(services.workers);
    this.services = services;
    this.plugin = plugin;
    this.type = type;
    this.handle = handle;
    this.group = group;
  }

  public Services services() {
    return services;
  }

  public long handle() {
    return handle;
  }

  /** Moves the service to another generation, for a room that follows a reload. */
  public void passTo(PluginScope successor) {
    plugin = successor;
  }

  public ServiceGroup group() {
    return group;
  }

  /** Advertises something to the other nodes, for as long as this service lives. */
  public void advertise(Capability capability, String name) {
    if (adverts == null) {
      adverts = new Advertisements(this);
    }
    adverts.add(capability, name);
  }

  /** Its generation's phase has changed. Completes once its adverts say so. Safe on any thread. */
  public CompletableFuture<Void> onPhaseChanged() {
    CompletableFuture<Void> told = new CompletableFuture<>();
    post(
        new Urgent() {
          @Override
          public void deliver() {
            Optional.ofNullable(adverts).ifPresent(Advertisements::refresh);
            told.complete(null);
          }

          @Override
          public void reject(TactusException gone) {
            told.complete(null);
          }
        });
    return told;
  }

  /** Whether it has answered every request, and is waiting for no result itself. */
  public boolean isQuiet() {
    return awaited == 0
        && inLanes() == 0
        && (deferred == null || deferred.isSettled(services.clock.nanos()));
  }

  /** Evaluates {@link #isQuiet} after the messages that are already queued. Safe on any thread. */
  public CompletableFuture<Boolean> askIfQuiet() {
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    post(Message.of(() -> answer.complete(isQuiet()), gone -> answer.complete(true)));
    return answer;
  }

  /** Whether it is quiet and has no one-shot timer set. */
  public boolean isIdle() {
    return isQuiet() && (timers == null || !timers.hasOneShot());
  }

  /** A message that is handled even while others are held back. */
  private interface Urgent extends Message {}

  /** Holds back the messages that come from now on. Safe on any thread, as is {@link #release}. */
  public void hold() {
    post(
        (Urgent)
            () -> {
              awaitsRelease = true;
              held = requireNonNullElseGet(held, ArrayDeque::new);
            });
  }

  /** Ends a {@link #hold}, if there is one: runs {@code first}, and then the messages held back. */
  public void release(Runnable first) {
    post(
        (Urgent)
            () -> {
              if (awaitsRelease) {
                awaitsRelease = false;
                requireNonNull(held).addFirst(first::run);
                receiveHeld();
              }
            });
  }

  private void holdBack(Message message) {
    if (held == null) {
      held = new ArrayDeque<>();
      group.lease.whenHeld(() -> post((Urgent) this::receiveHeld));
    }
    held.add(message);
    heldCount = held.size();
  }

  private void receiveHeld() {
    Deque<Message> kept = held;
    if (kept != null && (!awaitsRelease || whyGone != null)) {
      held = null;
      heldCount = 0;
      kept.forEach(this::process);
    }
  }

  /** Null before its launch and after its end. Call on its turn. */
  public @Nullable Service service() {
    return service;
  }

  public PluginScope plugin() {
    return plugin;
  }

  @Override
  public String label() {
    return String.format(":%08x %s", handle, name());
  }

  /** The plugin and the type, as in {@code shop/cart}. */
  public String name() {
    return plugin.id() + "/" + type;
  }

  /** As {@link #name}, with the key if it is a keyed service or was launched by one. */
  public String nameWithKey() {
    return group.key.isEmpty() ? name() : name() + " " + group.key;
  }

  /** Queues a message that the mailbox's limit applies to. If it can't, it rejects the message. */
  public boolean offer(Message message) {
    if (size() + heldCount + inLanes() >= services.mailboxLimit) {
      if (services.dropWarnings.tryPass()) {
        LOG.warn("The mailbox of {} is full, so it refuses messages", label());
      }
      message.reject(new TactusException(503, "overloaded", "The service is overloaded."));
      return false;
    }
    return post(message);
  }

  /** Queues a message even if the mailbox is full, as replies, timers and exits require. */
  public boolean post(Message message) {
    TactusException why = whyGone;
    if (why == null) {
      startCheck(message.request());
      enqueue(message);
    } else {
      message.reject(why);
    }
    return why == null;
  }

  /**
   * It begins before the message's turn, so that a mailbox's checks wait for the store together.
   */
  private void startCheck(@Nullable RequestMessage request) {
    MessageKey key = request == null ? null : request.messageKey();
    if (request != null && key != null) {
      request.check = services.repeats.check(request, key);
    }
  }

  private int inLanes() {
    MessageLanes waiting = lanes;
    return waiting == null ? 0 : waiting.size();
  }

  /** Ends the service after the messages that it already has. Safe on any thread. */
  public CompletableFuture<Void> stop() {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    onExit(() -> ended.complete(null));
    post(() -> exit(plugin.stopReason()));
    return ended;
  }

  /** Runs {@code action} when the service ends, or now if it has. Safe on any thread. */
  public void onExit(Runnable action) {
    post(
        Message.of(
            () -> {
              watchers = requireNonNullElseGet(watchers, () -> new LinkedHashSet<>(4));
              watchers.add(action);
            },
            gone -> action.run()));
  }

  /** As {@link #onExit}, and returns what cancels that. */
  public Runnable watch(Runnable action) {
    onExit(action);
    return () ->
        post(
            () -> {
              if (watchers != null) {
                watchers.remove(action);
              }
            });
  }

  /** Has no stop wait for this service, whose callback may never return. Safe on any thread. */
  public void writeOff() {
    services.forget(this);
  }

  /** Ends the service when the current callback returns. */
  public void exit() {
    exitAsked = true;
  }

  public void exit(StopReason reason) {
    stopReason = reason;
    exit();
  }

  /** Has {@code release} run when the service ends. */
  public void own(Runnable release) {
    if (owned == null) {
      owned = new LinkedHashSet<>(4);
    }
    owned.add(release);
  }

  public void disown(Runnable release) {
    if (owned != null) {
      owned.remove(release);
    }
  }

  public ServiceTimers timers() {
    if (timers == null) {
      timers = new ServiceTimers(this, services.clock);
    }
    return timers;
  }

  public <T> void on(String method, Class<T> dataType, Consumer<Call<T>> handler) {
    if (!methods().add(new Handler<>(method, plugin.values().dataType(dataType), handler))) {
      throw new IllegalStateException(name() + " already has a handler for '" + method + "'");
    }
  }

  public void onOther(BiConsumer<String, Call<JsonNode>> handler) {
    DataType<JsonNode> any = plugin.values().dataType(JsonNode.class);
    methods()
        .fallBackOn(method -> new Handler<>(method, any, call -> handler.accept(method, call)));
  }

  Methods methods() {
    if (methods == null) {
      methods = new Methods();
    }
    return methods;
  }

  /** Remembers what a handler left unanswered, to fail it if the service ends first. */
  void defer(RequestMessage request) {
    if (deferred == null) {
      deferred = new PendingRequests();
    }
    deferred.add(request, services.clock.nanos());
  }

  /** A stage with the outcome of {@code elsewhere}, which completes on this service's turn. */
  public <T> CompletionStage<T> adopt(CompletionStage<T> elsewhere) {
    if (exitAsked) {
      services.awaitAtStop(this, elsewhere);
    }
    CompletableFuture<T> here = new CompletableFuture<>();
    IdempotencyScope origin = key.scope();
    beginWait();
    elsewhere.whenComplete(
        (value, failure) ->
            post(
                () -> {
                  key.actFor(origin);
                  endWait(origin);
                  if (failure == null) {
                    here.complete(value);
                  } else {
                    here.completeExceptionally(Failures.unwrap(failure));
                  }
                }));
    return here;
  }

  void beginWait() {
    awaited++;
    IdempotencyScope scope = key.scope();
    if (scope != null) {
      scope.waits.incrementAndGet();
    }
  }

  void endWait(@Nullable IdempotencyScope origin) {
    awaited--;
    if (origin != null) {
      origin.waits.decrementAndGet();
    }
  }

  /** Whether the service ends after the current callback, with only {@code onStop} to follow. */
  public boolean isExiting() {
    return exitAsked;
  }

  public void requireOwnTurn() {
    if (!isOwnTurn()) {
      throw new IllegalStateException(
          name() + " was used outside its own turn, from " + Thread.currentThread().getName());
    }
  }

  /** The error for a name or route that this service wants but {@code holder} already has. */
  public IllegalStateException conflict(String what, ServiceCell holder) {
    IllegalStateException conflict =
        new IllegalStateException(
            what + " is taken by " + holder.label() + ", so " + label() + " can't have it");
    conflict.setStackTrace(new StackTraceElement[0]); // Two jars clash; neither has a bug.
    return conflict;
  }

  /** Converts a failure to what the sender may see. A handler's bug is logged only here. */
  public TactusException explain(Throwable failure) {
    return Failures.explain(failure, name(), services.debug);
  }

  void launch(Function<ServiceCell, Service> factory) {
    enqueue(
        () -> {
          try {
            service = requireNonNull(factory.apply(this), "the factory returned null");
            LOG.info("LAUNCH {}", name());
          } catch (Throwable failure) {
            Failures.log(LOG, "FAILED launch " + nameWithKey(), failure);
            end(new TactusException(503, "launch_failed", "The service failed to start."));
          }
        });
  }

  @Override
  void receive(Message message) {
    if (message instanceof Urgent
        || whyGone != null
        || (inLanes() == 0 && MessageLanes.isReady(message))) {
      process(message);
      return;
    }
    MessageLanes waiting =
        requireNonNullElseGet(
            lanes, () -> new MessageLanes(task -> post((Urgent) task::run), this::process));
    lanes = waiting;
    waiting.add(message);
  }

  private void process(Message message) {
    if (whyGone == null && group.isRevoked()) {
      exit(StopReason.DISCARDED);
      finish(Failures.nodeLost());
    }
    TactusException why = whyGone;
    if (why != null) {
      guard(() -> message.reject(why));
    } else if ((held != null || !group.lease.isHeld()) && !(message instanceof Urgent)) {
      holdBack(message);
    } else {
      Worker.useClassLoader(plugin.classLoader());
      guard(message);
      key.actFor(null);
      if (exitAsked && service != null) {
        finish(Failures.gone());
      }
    }
  }

  private void finish(TactusException why) {
    Service stopping = service;
    if (stopping != null) {
      Worker.useClassLoader(plugin.classLoader());
      guard(() -> stopping.onStop(stopReason));
    }
    end(why);
    receiveHeld();
  }

  /** Runs one callback and logs what it throws. Returns false if the service asked to exit. */
  public boolean guard(Message callback) {
    Worker.noteCallback();
    try {
      callback.deliver();
    } catch (Throwable failure) {
      OutOfMemory.report(failure);
      LOG.error("A callback of {} threw", name(), failure);
    }
    Thread.interrupted(); // The next callback on this thread may be another service's.
    return !exitAsked;
  }

  private void end(TactusException why) {
    whyGone = why;
    services.forget(this);
    if (timers != null) {
      timers.close();
    }
    PendingRequests unanswered = deferred;
    if (unanswered != null) {
      guard(() -> unanswered.rejectAll(why));
    }
    MessageLanes waiting = lanes;
    if (waiting != null) {
      waiting.drain().forEach(message -> guard(() -> message.reject(why)));
    }
    Set<Runnable> releases = requireNonNullElse(owned, Set.of());
    Set<Runnable> notices = requireNonNullElse(watchers, Set.of());
    service = null;
    timers = null;
    methods = null;
    owned = null;
    adverts = null;
    watchers = null;
    // Names and routes are released before watchers are told, so that a watcher can launch a
    // successor.
    releases.forEach(release -> guard(release::run));
    notices.forEach(notice -> guard(notice::run));
  }

  @Override
  void onBacklog(int length) {
    long now = services.clock.nanos();
    if (length > warnedLength || now - warnedAt > BACKLOG_QUIET_NANOS) {
      warnedLength = length;
      warnedAt = now;
      LOG.warn("{} may be overloaded: {} messages are waiting", label(), length);
    }
  }

  @Override
  void onStuck(List<StackTraceElement> stack, Runnable abort) {
    if (service instanceof StuckListener listener) {
      listener.onStuck(stack, abort);
    }
  }
}
