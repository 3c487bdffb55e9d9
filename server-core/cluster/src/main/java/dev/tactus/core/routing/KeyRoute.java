package dev.tactus.core.routing;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Backoff;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The way to the owner of one key: one entry, and one queue while the owner is looked for. A
 * message that comes back unseen keeps its place, so a sender's messages keep their order through a
 * move.
 */
public abstract class KeyRoute {
  private static final int MOST_WAITING = 10_000;
  private static final Duration LONG_SEARCH = Duration.ofSeconds(2);
  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(10), Duration.ofMillis(500));

  /** {@code instance} is a room's epoch, or a keyed service's handle. */
  public record Target(int node, long instance) {}

  /**
   * One message.
   *
   * @param isOrdered whether later messages wait for it if the owner changes before it is answered
   * @param send its stage tells how the message has ended; it is null if no answer is wanted
   */
  public record Delivery(
      long deadline,
      boolean isOrdered,
      Function<Target, @Nullable CompletionStage<?>> send,
      Consumer<TactusException> onFailure) {}

  private final Scheduler clock;
  private final TreeMap<Long, Delivery> waiting = new TreeMap<>();
  private @Nullable Target target;
  private Scheduler.Alarm retry = Scheduler.Alarm.NONE;
  private long lastNumber;
  private int inFlight;

  /** Counts the searches, so that the result of one that has been overtaken is ignored. */
  private long search;

  private boolean isSearching;
  private long searchBegan;
  private int setbacks;
  private boolean wasUsed;
  private boolean isClosed;

  KeyRoute(Scheduler clock) {
    this.clock = clock;
  }

  /** Finds an owner that is ready for messages. A failure that {@link #isFinal} ends the search. */
  abstract CompletionStage<Target> find();

  abstract boolean isFinal(TactusException failure);

  /** Whether to look for the owner although no message waits. */
  boolean isWanted() {
    return false;
  }

  /** Comes before the waiting messages are sent. */
  void onFound(Target found) {}

  void onGone() {}

  /**
   * Called at each failed search, once the owner has said that it is paused or has long been
   * missing.
   */
  void onUnreachable() {}

  /** Returns false if the route has been closed, and a new one must be used. */
  final synchronized boolean send(Delivery delivery) {
    if (isClosed) {
      return false;
    }
    wasUsed = true;
    if (target != null && waiting.isEmpty()) {
      dispatch(++lastNumber, delivery, target);
    } else if (waiting.size() >= MOST_WAITING) {
      delivery.onFailure().accept(Failures.moving());
    } else {
      waiting.put(++lastNumber, delivery);
      advance();
    }
    return true;
  }

  private void dispatch(long number, Delivery delivery, Target to) {
    CompletionStage<?> outcome;
    try {
      outcome = delivery.send().apply(to);
    } catch (RuntimeException failure) {
      outcome = failedFuture(failure);
    }
    if (outcome != null) {
      inFlight += delivery.isOrdered() ? 1 : 0;
      outcome.whenComplete((value, failure) -> onOutcome(number, delivery, to, failure));
    }
  }

  private void onOutcome(long number, Delivery delivery, Target to, @Nullable Throwable failure) {
    TactusException why = failure == null ? null : Failures.explain(failure, "a route", false);
    boolean isUnseen = why != null && Failures.isUnseen(why);
    if (why != null && !isUnseen) {
      delivery.onFailure().accept(why);
    }
    synchronized (this) {
      inFlight -= delivery.isOrdered() ? 1 : 0;
      if (isUnseen) {
        waiting.put(number, delivery);
        target = to.equals(target) ? null : target;
      } else if (why == null) {
        setbacks = 0;
      }
      advance();
    }
  }

  /**
   * Sends what waits; or looks for the owner, once all that went to the last one is accounted for.
   */
  private void advance() {
    while (target != null && !waiting.isEmpty()) {
      Map.Entry<Long, Delivery> first = requireNonNull(waiting.pollFirstEntry());
      if (!expire(first.getValue(), clock.nanos())) {
        dispatch(first.getKey(), first.getValue(), target);
      }
    }
    if (target == null && !isSearching && inFlight == 0 && (!waiting.isEmpty() || isWanted())) {
      isSearching = true;
      long own = ++search;
      if (setbacks++ == 0) {
        searchBegan = clock.nanos();
        begin(own);
      } else {
        retry = clock.after(BACKOFF.pauseAfter(setbacks - 1), () -> begin(own));
      }
    }
  }

  /**
   * Fails a message whose deadline comes by that time. Its sender learns that it was never seen.
   */
  private static boolean expire(Delivery delivery, long time) {
    boolean isLate = delivery.deadline() <= time;
    if (isLate) {
      delivery.onFailure().accept(Failures.moving());
    }
    return isLate;
  }

  private synchronized void begin(long own) {
    if (own == search) {
      Stages.attempt(this::find).whenComplete((found, failure) -> end(own, found, failure));
    }
  }

  private synchronized void end(long own, @Nullable Target found, @Nullable Throwable failure) {
    if (own != search) {
      return;
    }
    TactusException why = failure == null ? null : Failures.explain(failure, "a route", false);
    if (found != null) {
      target = found;
      onFound(found);
    } else if (why != null && isFinal(why)) {
      onGone();
      setbacks = 0;
      failAll(why);
    } else if (why != null && Failures.isOneOf(why, "paused")) {
      onUnreachable();
      failAll(why);
    } else {
      if (clock.nanos() - searchBegan >= LONG_SEARCH.toNanos()) {
        onUnreachable();
      }
      long nextSearch = clock.nanos() + BACKOFF.pauseAfter(setbacks).toNanos();
      // A failure's callback may send again, so it must not run inside a walk of the map.
      for (Long number : List.copyOf(waiting.keySet())) {
        Delivery delivery = waiting.get(number);
        if (delivery != null && expire(delivery, nextSearch)) {
          waiting.remove(number);
        }
      }
    }
    isSearching = false;
    advance();
  }

  private void failAll(TactusException why) {
    List<Delivery> failed = List.copyOf(waiting.values());
    waiting.clear();
    failed.forEach(delivery -> delivery.onFailure().accept(why));
  }

  /**
   * Forgets the owner, and looks for it anew at once. Returns false if the route has been closed.
   */
  final synchronized boolean reset() {
    target = null;
    search++;
    isSearching = false;
    setbacks = 0;
    retry.cancel();
    advance();
    return !isClosed;
  }

  final synchronized boolean isOpen() {
    return !isClosed;
  }

  final synchronized @Nullable Target target() {
    return target;
  }

  final synchronized void onDown(int node) {
    if (target != null && target.node() == node) {
      reset();
    }
  }

  /** Closes the route if it has had no use since the last call. */
  final synchronized boolean closeIfIdle() {
    isClosed = waiting.isEmpty() && inFlight == 0 && !isWanted() && (!wasUsed || target == null);
    wasUsed = false;
    return isClosed;
  }
}
