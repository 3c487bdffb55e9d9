package dev.tactus.recorder;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/** Takes items from any thread, and has them handled in order, one batch at a time. */
final class Lane<T> {
  /** Far above one operation a match; only a listener, which nothing waits for, gets here. */
  static final int MAX_WAITING = 100_000;

  private final Executor blocking;
  private final Consumer<List<T>> handler;
  private List<T> waiting = new ArrayList<>();
  private boolean isDraining;
  private boolean isClosed;

  /** The handler must not throw. */
  Lane(Executor blocking, Consumer<List<T>> handler) {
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
      // What others added meanwhile goes with the next item.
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
