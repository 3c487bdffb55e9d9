package dev.tactus.store.sqlite;

import dev.tactus.api.TactusException;
import dev.tactus.spi.store.Row;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/**
 * The queue of operations, with group commit. Those that arrive during one commit share the next,
 * so a busy store syncs once for many writes and an idle one adds no delay. Safe on any thread.
 */
final class CommitQueue {
  private static final int BATCH = 256;
  private static final long MOST_CHARACTERS = 64L << 20;

  /**
   * Its lock is held from taking a batch until answering it, which keeps the operations in order.
   */
  private final Database database;

  private final Executor blocking;
  private final int mostJobs;

  private final Deque<Job<?>> waiting = new ArrayDeque<>();
  private long characters;
  private boolean draining;
  private boolean closed;

  /**
   * Asks the draining thread to release the database, which under load it otherwise never would.
   */
  private volatile boolean yielding;

  CommitQueue(Database database, Executor blocking, int mostJobs) {
    this.database = database;
    this.blocking = blocking;
    this.mostJobs = mostJobs;
  }

  synchronized int length() {
    return waiting.size();
  }

  void add(Job<?> job) {
    try {
      admit(job);
    } catch (TactusException refusal) {
      job.fail(refusal);
    }
  }

  private synchronized void admit(Job<?> job) {
    if (closed) {
      throw new TactusException(503, "stopping", "The store is closed.");
    }
    if (waiting.size() >= mostJobs || characters >= MOST_CHARACTERS) {
      throw new TactusException(503, "overloaded", "Too much is waiting for the store.");
    }
    waiting.add(job);
    characters += job.size();
    if (!draining) {
      draining = true;
      try {
        blocking.execute(this::drain);
      } catch (RejectedExecutionException full) {
        // Any other jobs are waiting for a backup's copy point, after which the queue is drained.
        waiting.removeLast();
        characters -= job.size();
        draining = false;
        throw new TactusException(503, "overloaded", "Too much blocking work is waiting.");
      }
    }
  }

  private void drain() {
    synchronized (database) {
      for (List<Job<?>> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
        database.commit(batch);
      }
    }
  }

  private synchronized List<Job<?>> nextBatch() {
    List<Job<?>> batch = new ArrayList<>();
    if (yielding && !closed) {
      draining = false;
      return batch;
    }
    while (batch.size() < BATCH && !waiting.isEmpty()) {
      Job<?> job = waiting.remove();
      characters -= job.size();
      batch.add(job);
    }
    // A sweep is one bounded job in a batch, so it never delays the others for long.
    if (!closed && database.isSweepDue()) {
      batch.add(database.sweep());
    }
    draining = !batch.isEmpty();
    return batch;
  }

  void dump(Consumer<Row> sink) throws IOException {
    synchronized (database) {
      drain();
      database.dump(sink);
    }
  }

  /** Runs {@code meanwhile} between two commits, and gives the store as it was then. */
  StoreCopy cut(Runnable meanwhile) throws IOException {
    yielding = true;
    try {
      synchronized (database) {
        meanwhile.run();
        return database.copy();
      }
    } finally {
      yielding = false;
      try {
        blocking.execute(this::drain);
      } catch (RejectedExecutionException full) {
        drain();
      }
    }
  }

  /** Drains the queue on the caller's thread, since the executor may never get to it. */
  void close() {
    synchronized (this) {
      closed = true;
    }
    synchronized (database) {
      drain();
      database.close();
    }
  }
}
