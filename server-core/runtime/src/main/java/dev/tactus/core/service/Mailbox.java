package dev.tactus.core.service;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jctools.queues.MessagePassingQueue;
import org.jctools.queues.atomic.unpadded.MpscLinkedAtomicUnpaddedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A queue that schedules itself. The sender who raises its size from zero hands it to the workers,
 * and it stays theirs until the size is zero again: so one turn runs at a time, with no lock.
 */
abstract class Mailbox {
  static final int MESSAGES_PER_TURN = 64;
  private static final int FIRST_WARNING = 1024;
  private static final AtomicIntegerFieldUpdater<Mailbox> SIZE =
      AtomicIntegerFieldUpdater.newUpdater(Mailbox.class, "size");

  private final MessagePassingQueue<Message> messages = new MpscLinkedAtomicUnpaddedQueue<>();
  private final Workers workers;
  private volatile int size;

  /** The message that raised the size from zero. It is the usual kind, and skips the queue. */
  private @Nullable Message first;

  /** The id of the thread whose turn it is, or 0. A number costs the collector nothing. */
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

  /** About how long it has held a worker. */
  public final Duration busyTime() {
    return Duration.ofNanos(sampledNanos);
  }

  /** Has {@code message} come before whichever is handled next. It causes no turn by itself. */
  public final void interject(Message message) {
    interjection = message;
  }

  public final boolean isOwnTurn() {
    return Thread.currentThread().getId() == runner;
  }

  /** Handles a bounded batch, and returns whether the caller must see to another turn. */
  final boolean runTurn() {
    int batch = Math.min(size, MESSAGES_PER_TURN);
    runner = Thread.currentThread().getId();
    int handled = 0;
    // A message is counted just before it is queued, so the last may have to wait for another turn.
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
