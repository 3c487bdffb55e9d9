package dev.tactus.core.recording;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.cluster.NotOwnerException;
import dev.tactus.spi.record.Frame;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes one match's frames to the journal in order, and reports when each entry is accepted.
 * Entries that arrive during a write are batched into the next. A failed write is retried for as
 * long as the room runs.
 */
public final class JournalWriteQueue {
  private static final Duration RETRY = Duration.ofMillis(250);
  private static final int MOST_ENTRIES = 256;
  private static final int MOST_BYTES = 4 << 20;

  /** Hears how the journal is doing, on the room's turn. */
  public interface Listener {
    /** The journal has accepted nothing for {@code records.hold}. */
    void onStalled(String cause);

    /** It has accepted a write again. */
    void onRecovered();

    /** It will accept no more writes of this room, which is no longer the match's owner. */
    void onRefused(NotOwnerException refusal);
  }

  private record Entry(
      List<Frame> frames,
      boolean sync,
      @Nullable Supplier<CompletionStage<Void>> roll,
      Runnable onAccepted) {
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
  private final Listener listener;
  private final Queue<Entry> entries = new ArrayDeque<>(2);
  private volatile CompletionStage<Void> lastWrite = completedFuture(null);
  private volatile boolean isShut;
  private volatile boolean isStalled;
  private long bytes;
  private long waitingSince;
  private boolean writing;
  private boolean watched;
  private @Nullable Throwable lastFailure;

  public JournalWriteQueue(long gameId, Recorders recorders, ServiceCell cell, Listener listener) {
    this.gameId = gameId;
    this.recorders = recorders;
    this.clock = cell.services().clock();
    this.cell = cell;
    this.listener = listener;
  }

  void append(List<Frame> frames, boolean sync, Runnable onAccepted) {
    add(new Entry(frames, sync, null, onAccepted));
  }

  void roll(String name, Frame last, List<Frame> first, Runnable onAccepted) {
    add(new Entry(first, true, () -> recorders.roll(gameId, name, last, first), onAccepted));
  }

  private void add(Entry entry) {
    if (entries.isEmpty()) {
      waitingSince = clock.nanos();
    }
    entries.add(entry);
    bytes += entry.bytes();
    write();
    watch();
  }

  /** Whether the room should make no more steps for now. */
  public boolean isBehind() {
    return isStalled
        || lastFailure != null
        || entries.size() >= MOST_ENTRIES
        || bytes >= MOST_BYTES;
  }

  private void write() {
    if (writing || isShut || entries.isEmpty()) {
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
    lastWrite = written;
    written.whenComplete((done, failure) -> cell.post(() -> onAnswer(count, failure)));
  }

  private void onAnswer(int count, @Nullable Throwable failure) {
    if (isShut) {
      return;
    }
    lastFailure = failure == null ? null : Failures.unwrap(failure);
    if (lastFailure instanceof NotOwnerException refusal) {
      isShut = true;
      listener.onRefused(refusal);
    } else if (failure != null) {
      recorders.warn(gameId, failure);
      cell.timers().after(RETRY, this::writeNext);
    } else {
      onAccepted(count);
    }
  }

  private void onAccepted(int count) {
    if (count < entries.size()) {
      waitingSince = clock.nanos();
    }
    if (isStalled) {
      isStalled = false;
      listener.onRecovered();
    }
    for (int i = 0; i < count; i++) {
      Entry entry = entries.remove();
      bytes -= entry.bytes();
      cell.guard(entry.onAccepted()::run);
    }
    writeNext();
    watch();
  }

  private void writeNext() {
    writing = false;
    write();
  }

  /** One timer covers all entries. When it fires, it checks how long the queue has then waited. */
  private void watch() {
    if (watched || isStalled || isShut || entries.isEmpty()) {
      return;
    }
    long deadline = waitingSince + Durations.nanos(recorders.hold());
    if (deadline <= clock.nanos()) {
      isStalled = true;
      listener.onStalled(
          lastFailure == null ? "the journal doesn't answer" : lastFailure.toString());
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

  /** Safe on any thread. */
  public boolean isStalled() {
    return isStalled;
  }

  /**
   * Writes and reports nothing more. The stage completes when the last write has ended, with
   * whether that may have been made. Safe on any thread.
   */
  public CompletionStage<Boolean> shut() {
    isShut = true;
    // A shared journal may have made a write that it never acknowledged.
    return lastWrite.handle((done, failure) -> failure == null || recorders.shared().isPresent());
  }
}
