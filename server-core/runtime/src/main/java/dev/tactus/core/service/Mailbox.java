package dev.tactus.core.service;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jctools.queues.MessagePassingQueue;
import org.jctools.queues.atomic.unpadded.MpscLinkedAtomicUnpaddedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A queue that schedules itself. The sender who raises its size from zero hands it to the workers,
 * who keep running it until it is empty. So only one turn runs at a time, without a lock.
 */
abstract class Mailbox {
  static final int MESSAGES_PER_TURN = 64;
  private static final int FIRST_WARNING = 1024;
  private static final AtomicIntegerFieldUpdater<Mailbox> SIZE =
      AtomicIntegerFieldUpdater.newUpdater(Mailbox.class, "size");

  private final MessagePassingQueue<Message> messages = new MpscLinkedAtomicUnpaddedQueue<>();
  private final Workers workers;
  private volatile int size;

  /** The message that raised the size from zero. This common case bypasses the queue. */
  private @Nullable Message first;

  /** The id of the thread in a turn, or 0. Unlike a reference, it needs no GC write barrier. */
  private long runner;

  private volatile @Nullable Message interjection;

  private volatile long sampledNanos;

  Mailbox(Workers workers) {
    this.workers = workers;
  }

  /** Names the service in the log. */
  public abstract String label();

  /** Handles one message, and never throws. */
  abstract void receive(Message message);

  /** The size has just reached 1,024, or a doubling of that. Called on the sender's thread. */
  abstract void onBacklog(int length);

  /** See {@link StuckListener}. */
  void onStuck(List<StackTraceElement> stack, Runnable abort) {}

  final void enqueue(Message message) {
    int length = SIZE.incrementAndGet(this);
    if (length == 1) {
      first = message;
      workers.schedule(this);
      return;
    }
    messages.offer(message);
    if (length == MESSAGES_PER_TURN) {
      workers.hurry();
    } else if (length >= FIRST_WARNING && Integer.bitCount(length) == 1) {
      onBacklog(length);
    }
  }

  public final int size() {
    return size;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // The sampler is the one writer.
  final void addBusyTime(long nanos) {
    sampledNanos += nanos;
  }

  /** An estimate of the time that it has spent running on workers. */
  public final Duration busyTime() {
    return Duration.ofNanos(sampledNanos);
  }

  /** Runs {@code message} ahead of the next queued one. It doesn't schedule a turn itself. */
  public final void interject(Message message) {
    interjection = message;
  }

  public final boolean isOwnTurn() {
    return Thread.currentThread().getId() == runner;
  }

  /** Handles a bounded batch, and returns whether the caller must schedule another turn. */
  final boolean runTurn() {
    int batch = Math.min(size, MESSAGES_PER_TURN);
    runner = Thread.currentThread().getId();
    int handled = 0;
    // A message is counted just before it is queued, so the last one may not be there until the
    // next turn.
    for (Message next; handled < batch && (next = take()) != null; handled++) {
      Message ahead = interjection;
      if (ahead != null) {
        interjection = null;
        receive(ahead);
      }
      receive(next);
    }
    runner = 0;
    return SIZE.addAndGet(this, -handled) > 0;
  }

  private @Nullable Message take() {
    Message message = first;
    first = null;
    return message != null ? message : messages.relaxedPoll();
  }
}
