package dev.tactus.redis;

import dev.tactus.api.TactusException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** The line of requests. What arrives during one round trip shares the next. Safe on any thread. */
final class RequestLine implements AutoCloseable {
  private static final int BATCH = 256;
  private static final long MOST_BYTES = 64L << 20;

  /** Its monitor is held from taking a batch to answering it, which keeps the order. */
  private final Dispatcher dispatcher;

  private final Executor blocking;
  private final int mostRequests;
  private final Deque<List<Request>> waiting = new ArrayDeque<>();
  private long bytes;
  private boolean draining;
  private boolean closed;

  RequestLine(Dispatcher dispatcher, Executor blocking, int mostRequests) {
    this.dispatcher = dispatcher;
    this.blocking = blocking;
    this.mostRequests = mostRequests;
  }

  synchronized int length() {
    return waiting.size();
  }

  /** Takes the requests of one operation, with no other between, or fails them all. */
  void add(List<Request> requests) {
    try {
      admit(requests);
    } catch (TactusException refusal) {
      requests.forEach(request -> request.reply.completeExceptionally(refusal));
    }
  }

  private synchronized void admit(List<Request> requests) {
    if (closed) {
      throw new TactusException(503, "stopping", "The connection to Redis is closed.");
    }
    if (waiting.size() >= mostRequests || bytes >= MOST_BYTES) {
      throw new TactusException(503, "overloaded", "Too much is waiting for Redis.");
    }
    waiting.add(requests);
    requests.forEach(request -> bytes += request.bytes);
    if (!draining) {
      draining = true;
      try {
        blocking.execute(this::drain);
      } catch (RejectedExecutionException full) {
        // Nobody was draining, so these are the only ones.
        waiting.clear();
        bytes = 0;
        draining = false;
        throw new TactusException(503, "overloaded", "Too much blocking work is waiting.");
      }
    }
  }

  private void drain() {
    synchronized (dispatcher) {
      for (List<Request> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
        dispatcher.send(batch);
      }
    }
  }

  private synchronized List<Request> nextBatch() {
    List<Request> batch = new ArrayList<>();
    while (batch.size() < BATCH && !waiting.isEmpty()) {
      for (Request request : waiting.remove()) {
        bytes -= request.bytes;
        batch.add(request);
      }
    }
    draining = !batch.isEmpty();
    return batch;
  }

  /** Finishes the line on the caller's thread: the executor may never get to it. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    synchronized (dispatcher) {
      drain();
      dispatcher.close();
    }
  }
}
