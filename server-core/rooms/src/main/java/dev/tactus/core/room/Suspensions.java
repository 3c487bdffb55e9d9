package dev.tactus.core.room;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.core.config.Conf;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.admin.RoomControl;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The matches of this node that can't play for now, and what has been decided about each. One that
 * stays suspended for too long is closed. Safe on any thread.
 */
public final class Suspensions {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  /**
   * What to do at the next attempt.
   *
   * @param closeReason null to restore the match
   * @param isForced whether an operator has asked for it, so that no wait applies
   */
  public record Order(@Nullable String closeReason, boolean isForced) {}

  private static final class Entry {
    final long since;
    final List<CompletableFuture<Void>> operators = new ArrayList<>();
    Scheduler.Alarm limit = Scheduler.Alarm.NONE;
    String kind = "";
    String cause = "it is about to be restored";
    @Nullable Instant nextTry;
    @Nullable String closeReason;
    boolean hasNewOrder;
    Runnable onOrder = () -> {};

    Entry(long since) {
      this.since = since;
    }
  }

  private final Scheduler clock;
  private final Conf.Records conf;
  private final Map<String, Entry> entries = new HashMap<>();

  public Suspensions(Scheduler clock, Conf.Records conf, MeterRegistry meters) {
    this.clock = clock;
    this.conf = conf;
    Gauge.builder("rooms_suspended", this::count).register(meters);
  }

  private synchronized int count() {
    return entries.size();
  }

  /** Lists a match, unless it is listed. {@code waited} is its time in suspension before now. */
  public synchronized void begin(String room, Duration waited) {
    if (!entries.containsKey(room)) {
      Entry entry = new Entry(clock.nanos() - waited.toNanos());
      entries.put(room, entry);
      entry.limit =
          clock.at(
              entry.since + Durations.nanos(conf.maxSuspension()),
              () -> {
                LOG.error(
                    "Room {} will be closed, since it has been suspended for records.max_suspension",
                    room);
                close(room, "suspended");
              });
    }
  }

  /** Lists a match with this cause. An empty kind is unknown. */
  public synchronized void describe(String room, String kind, String cause) {
    begin(room, Duration.ZERO);
    Entry entry = requireNonNull(entries.get(room));
    entry.kind = kind.isEmpty() ? entry.kind : kind;
    entry.cause = cause;
  }

  /** As {@link #describe}, unless the match has gone on or ended meanwhile. */
  public synchronized void describeIf(BooleanSupplier isStillSo, String room, String cause) {
    if (isStillSo.getAsBoolean()) {
      describe(room, "", cause);
    }
  }

  /** Runs {@code action} at the next order for a listed match, or now if one is waiting. */
  void onOrder(String room, Runnable action) {
    synchronized (this) {
      Entry entry = entries.get(room);
      if (entry == null) {
        return;
      }
      entry.onOrder = action;
      if (!entry.hasNewOrder) {
        return;
      }
    }
    action.run();
  }

  /** Completes after the pause, or sooner if there is an order. */
  public CompletionStage<Order> awaitAttempt(String room, Duration pause) {
    synchronized (this) {
      begin(room, Duration.ZERO);
      requireNonNull(entries.get(room)).nextTry = clock.now().plusNanos(Durations.nanos(pause));
    }
    CompletableFuture<Void> ordered = new CompletableFuture<>();
    onOrder(room, () -> ordered.complete(null));
    return Stages.doneOrAfter(ordered, clock, pause).thenApply(due -> takeOrder(room));
  }

  synchronized Order takeOrder(String room) {
    Entry entry = entries.getOrDefault(room, new Entry(0));
    Order order = new Order(entry.closeReason, entry.hasNewOrder);
    entry.hasNewOrder = false;
    entry.nextTry = null;
    return order;
  }

  /** An attempt has failed, which is the answer for the operators who are waiting. */
  public void onFailure(String room, String kind, String cause) {
    List<CompletableFuture<Void>> waiting;
    synchronized (this) {
      describe(room, kind, cause);
      Entry entry = requireNonNull(entries.get(room));
      if (entry.hasNewOrder) {
        return;
      }
      waiting = List.copyOf(entry.operators);
      entry.operators.clear();
    }
    String text = "Room " + room + " is still suspended, and will be tried again: " + cause;
    waiting.forEach(one -> one.completeExceptionally(new TactusException(409, "suspended", text)));
  }

  /** The match plays again, is over, or has passed to another node. */
  public void end(String room, boolean isOver) {
    Entry entry;
    synchronized (this) {
      entry = entries.remove(room);
    }
    if (entry != null) {
      entry.limit.cancel();
      for (CompletableFuture<Void> operator : entry.operators) {
        if (isOver || entry.closeReason == null) {
          operator.complete(null);
        } else {
          operator.completeExceptionally(
              new TactusException(
                  409, "resumed", "Room " + room + " has gone on meanwhile; close it again."));
        }
      }
    }
  }

  /** Tries the match again now. The stage completes with the attempt; a 404 if it isn't listed. */
  public CompletableFuture<Void> retry(String room) {
    return order(room, null);
  }

  /** Closes the match as soon as its record can say so, and then completes. */
  public CompletableFuture<Void> close(String room, String reason) {
    return order(room, reason);
  }

  private CompletableFuture<Void> order(String room, @Nullable String closeReason) {
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    Runnable action;
    synchronized (this) {
      Entry entry = entries.get(room);
      if (entry == null) {
        return failedFuture(new TactusException(404, "no_room", "No such room is suspended."));
      }
      entry.closeReason = entry.closeReason == null ? closeReason : entry.closeReason;
      entry.hasNewOrder = true;
      entry.operators.removeIf(CompletableFuture::isDone);
      entry.operators.add(outcome);
      action = entry.onOrder;
    }
    action.run();
    return outcome;
  }

  public synchronized boolean has(String room) {
    return entries.containsKey(room);
  }

  /** How long the match has been suspended, on this node and on those before it. */
  public synchronized Duration timeOf(String room) {
    Entry entry = entries.get(room);
    return entry == null ? Duration.ZERO : Duration.ofNanos(clock.nanos() - entry.since);
  }

  /** Whether it has lasted so long that messages should be refused rather than held. */
  public boolean isLasting(String room) {
    return timeOf(room).compareTo(conf.hold()) >= 0;
  }

  /** Whether it has lasted so long that "join or create" should give its players another room. */
  public boolean isOverdue(String room) {
    return timeOf(room).compareTo(LONGEST_WAIT) >= 0;
  }

  /** The oldest matches first. */
  public synchronized List<RoomControl.Suspended> list() {
    return entries.entrySet().stream()
        .sorted(Comparator.comparingLong(one -> Long.parseUnsignedLong(one.getKey())))
        .map(
            one ->
                new RoomControl.Suspended(
                    one.getKey(),
                    one.getValue().kind,
                    one.getValue().cause,
                    clock.now().minus(timeOf(one.getKey())),
                    one.getValue().nextTry))
        .toList();
  }
}
