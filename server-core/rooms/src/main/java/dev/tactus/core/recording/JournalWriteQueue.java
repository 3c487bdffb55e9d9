package dev.tactus.core.recording;

import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.cluster.NotOwnerException;
import dev.tactus.spi.record.Frame;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes one match's frames to the journal in order, and reports when each entry is accepted.
 * Entries that arrive during a write are batched into the next. A failed write is retried.
 */
public final class JournalWriteQueue {
  private static final Duration RETRY = Duration.ofMillis(250);
  private static final int MOST_ENTRIES = 256;
  private static final int MOST_BYTES = 4 << 20;

  private record Entry(
      List<Frame> frames,
      boolean sync,
      @Nullable Supplier<CompletionStage<Void>> roll,
      Runnable onAccepted,
      long since) {
    long bytes() {
      long sum = 0;
      for (Frame frame : frames) {
        sum += frame.size();
      }
      return sum;
    }
  }

  private final long gameId;
  private final Recorders recorders;
  private final Scheduler clock;
  private final ServiceCell cell;
  private final Runnable onGivenUp;
  private final Queue<Entry> entries = new ArrayDeque<>(2);
  private final CompletableFuture<Boolean> abandoned = new CompletableFuture<>();
  private long bytes;
  private boolean hasRecord;
  private boolean writing;
  private boolean watched;
  private boolean givenUp;
  private @Nullable Throwable lastFailure;

  /** {@code onGivenUp} runs if an entry outlasts {@code records.hold} or is refused for good. */
  public JournalWriteQueue(
      long gameId, boolean hasRecord, Recorders recorders, ServiceCell cell, Runnable onGivenUp) {
    this.hasRecord = hasRecord;
    this.gameId = gameId;
    this.recorders = recorders;
    this.clock = cell.services().clock();
    this.cell = cell;
    this.onGivenUp = onGivenUp;
  }

  void append(List<Frame> frames, boolean sync, Runnable onAccepted) {
    add(new Entry(frames, sync, null, onAccepted, clock.nanos()));
  }

  void roll(String name, Frame last, List<Frame> first, Runnable onAccepted) {
    add(
        new Entry(
            first,
            true,
            () -> recorders.roll(gameId, name, last, first),
            onAccepted,
            clock.nanos()));
  }

  private void add(Entry entry) {
    entries.add(entry);
    bytes += entry.bytes();
    write();
    watch();
  }

  /** Whether the room should make no more steps for now. */
  public boolean isBehind() {
    return lastFailure != null || entries.size() >= MOST_ENTRIES || bytes >= MOST_BYTES;
  }

  private void write() {
    if (writing || entries.isEmpty()) {
      return;
    }
    writing = true;
    Supplier<CompletionStage<Void>> roll = entries.element().roll();
    if (roll != null) {
      await(roll.get(), 1);
      return;
    }
    List<Frame> frames = new ArrayList<>();
    boolean sync = false;
    int count = 0;
    for (Entry entry : entries) {
      if (entry.roll() != null) {
        break;
      }
      frames.addAll(entry.frames());
      sync |= entry.sync();
      count++;
    }
    await(recorders.append(gameId, frames, sync), count);
  }

  private void await(CompletionStage<Void> written, int count) {
    written.whenComplete((done, failure) -> cell.post(() -> onAnswer(count, failure)));
  }

  private void onAnswer(int count, @Nullable Throwable failure) {
    lastFailure = failure;
    if (refusal().isPresent()) {
      giveUp();
      proceed(0);
    } else if (failure != null) {
      recorders.warn(gameId, failure);
      cell.timers().after(RETRY, () -> proceed(0));
    } else {
      proceed(count);
    }
  }

  private void proceed(int accepted) {
    hasRecord |= accepted > 0;
    if (givenUp) {
      // A shared journal may have made a write that it never acknowledged.
      abandoned.complete(hasRecord || recorders.shared().isPresent());
      return;
    }
    for (int i = 0; i < accepted; i++) {
      Entry entry = entries.remove();
      bytes -= entry.bytes();
      cell.guard(entry.onAccepted()::run);
    }
    writing = false;
    write();
  }

  /** One timer covers all entries. When it fires, it checks whichever entry is then the oldest. */
  private void watch() {
    if (watched || entries.isEmpty()) {
      return;
    }
    long deadline = entries.element().since() + recorders.hold().toNanos();
    if (deadline <= clock.nanos()) {
      giveUp();
      return;
    }
    watched = true;
    cell.timers()
        .at(
            deadline,
            () -> {
              watched = false;
              watch();
            });
  }

  private void giveUp() {
    if (!givenUp) {
      givenUp = true;
      onGivenUp.run();
    }
  }

  /** The last write's failure, if it says that the match was claimed elsewhere or lost. */
  private Optional<NotOwnerException> refusal() {
    return lastFailure != null && Failures.unwrap(lastFailure) instanceof NotOwnerException refusal
        ? Optional.of(refusal)
        : Optional.empty();
  }

  /** Whether another node has claimed the match. */
  public boolean isTaken() {
    return refusal().filter(refusal -> !refusal.isLoss()).isPresent();
  }

  /** Why it gave up, for the log. */
  public String trouble() {
    return lastFailure == null
        ? "the journal doesn't answer"
        : Failures.unwrap(lastFailure).toString();
  }

  /** Completes with whether a record may exist, once it has given up and no write is open. */
  public CompletionStage<Boolean> whenAbandoned() {
    return abandoned;
  }
}
