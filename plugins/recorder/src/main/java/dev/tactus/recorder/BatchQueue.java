package dev.tactus.recorder;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/** Takes items from any thread, and has them handled in order, one batch at a time. */
final class BatchQueue<T> {
  /**
   * Far more than one operation per match. Only a listener can reach it, since nothing waits for a
   * listener's writes.
   */
  static final int MAX_WAITING = 100_000;

  private final Executor blocking;
  private final Consumer<List<T>> handler;
  private List<T> waiting = new ArrayList<>();
  private boolean isDraining;
  private boolean isClosed;

  /** The handler must not throw. */
  BatchQueue(Executor blocking, Consumer<List<T>> handler) {
    this.blocking = blocking;
    this.handler = handler;
  }

  void add(T item) throws IOException {
    synchronized (this) {
      if (isClosed) {
        throw new IOException("the recorder is closed");
      }
      if (waiting.size() >= MAX_WAITING) {
        throw new IOException(MAX_WAITING + " writes are already waiting for the disk");
      }
      waiting.add(item);
      if (isDraining) {
        return;
      }
      isDraining = true;
    }
    try {
      blocking.execute(this::drain);
    } catch (RejectedExecutionException refusal) {
      // Items that others added meanwhile are handled when the next one is added.
      synchronized (this) {
        waiting.remove(item);
        isDraining = false;
      }
      throw new IOException("the node takes no more blocking work", refusal);
    }
  }

  /** Returns the items that will now never be handled. */
  synchronized List<T> close() {
    isClosed = true;
    List<T> dropped = List.copyOf(waiting);
    waiting.clear();
    return dropped;
  }

  private void drain() {
    for (List<T> batch = swap(new ArrayList<>()); !batch.isEmpty(); batch = swap(batch)) {
      handler.accept(batch);
    }
  }

  private synchronized List<T> swap(List<T> spent) {
    List<T> batch = waiting;
    spent.clear();
    waiting = spent;
    isDraining = !batch.isEmpty();
    return batch;
  }
}
