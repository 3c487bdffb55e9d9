package dev.tactus.redis;

import static java.util.Objects.requireNonNull;

import dev.tactus.redis.RequestFailure.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import redis.clients.jedis.HostAndPort;

/**
 * Sends requests to Redis in batches. Each primary has a lane, which is a queue and a thread, so a
 * slow primary delays only its own slots. Nothing waits for a batch to fill: what arrives during
 * one round trip goes in the next. Safe on any thread; replies complete on the lanes' threads.
 *
 * <p>The requests of one slot run in the order of their submission. To keep that order, all of a
 * slot's unanswered requests are in one lane, and a redirect moves them together.
 *
 * <p>Jedis's own cluster pipeline follows no redirect and waits for every primary, and its cluster
 * client would repeat a game's INCR after a timeout.
 */
final class Pipeline {
  private static final int MOST_IN_BATCH = 256;
  private static final Duration IDLE_LANE_LIFETIME = Duration.ofMinutes(5);

  private final String job;
  private final Primaries primaries;
  private final LossGuard guard;
  private final Settings settings;
  private final Logger log;
  private final CountDownLatch ended = new CountDownLatch(1);

  /** Guards the fields below, and every lane. No reply is completed while it is held. */
  private final Lock lock = new ReentrantLock();

  private final Map<HostAndPort, Lane> lanes = new HashMap<>();

  /** The slots that have unanswered requests. */
  private final Map<Integer, Route> routes = new HashMap<>();

  private boolean isShutDown;

  /**
   * Starts no thread yet. It closes {@code primaries} at its end.
   *
   * @param job names its threads and its lines in the log
   */
  Pipeline(String job, Primaries primaries, LossGuard guard, Settings settings, Logger log) {
    this.job = job;
    this.guard = guard;
    this.primaries = primaries;
    this.settings = settings;
    this.log = log;
  }

  /** A pipeline that goes on after the store is lost. */
  Pipeline(String job, Primaries primaries, Settings settings, Logger log) {
    this(job, primaries, new LossGuard(settings, log), settings, log);
  }

  /** Queues the requests of one operation, or fails them all. It never blocks. */
  void submit(List<Request> operation) {
    RequestFailure refusal;
    lock.lock();
    try {
      refusal = isShutDown ? closed() : enqueue(operation);
    } finally {
      lock.unlock();
    }
    if (refusal != null) {
      operation.forEach(request -> request.fail(refusal));
    }
  }

  private @Nullable RequestFailure enqueue(List<Request> operation) {
    List<HostAndPort> targets = operation.stream().map(this::targetOf).toList();
    for (HostAndPort target : targets) {
      Lane lane = lanes.get(target);
      if (lane != null && lane.queue.isFull()) {
        return new RequestFailure(Kind.OVERLOADED, "too much is waiting for " + target);
      }
    }
    Set<HostAndPort> counted = new HashSet<>();
    for (int i = 0; i < operation.size(); i++) {
      Request request = operation.get(i);
      Lane lane = laneTo(targets.get(i));
      request.isCounted = counted.add(lane.primary);
      routes.computeIfAbsent(request.slot, slot -> new Route(lane)).unanswered++;
      lane.add(request);
    }
    return null;
  }

  private HostAndPort targetOf(Request request) {
    Route route = routes.get(request.slot);
    return route == null ? primaries.primaryOf(request.slot) : route.lane.primary;
  }

  private Lane laneTo(HostAndPort primary) {
    return lanes.computeIfAbsent(
        primary,
        absent -> {
          Lane lane = new Lane(primary);
          Threads.daemon("redis-" + job + "-" + primary, lane::run).start();
          return lane;
        });
  }

  /** How many operations wait to be sent. One that goes to several primaries counts for each. */
  int waiting() {
    lock.lock();
    try {
      return lanes.values().stream().mapToInt(lane -> lane.queue.operations()).sum();
    } finally {
      lock.unlock();
    }
  }

  /** Refuses new requests. The lanes finish what they have, and then end. It doesn't wait. */
  void shutDown() {
    boolean isLast;
    lock.lock();
    try {
      isLast = !isShutDown && lanes.isEmpty();
      isShutDown = true;
      lanes.values().forEach(lane -> lane.hasWork.signal());
    } finally {
      lock.unlock();
    }
    if (isLast) {
      end();
    }
  }

  /** Shuts down and waits for the lanes. What is still queued after {@code patience} fails. */
  void close(Duration patience) {
    shutDown();
    try {
      ended.await(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
    List<Request> dropped = new ArrayList<>();
    lock.lock();
    try {
      lanes.values().forEach(lane -> dropped.addAll(lane.queue.take(Integer.MAX_VALUE)));
      dropped.forEach(this::leaveRoute);
    } finally {
      lock.unlock();
    }
    dropped.forEach(request -> request.fail(closed()));
  }

  private void end() {
    try {
      primaries.close();
    } finally {
      ended.countDown();
    }
  }

  private Route routeOf(Request request) {
    return requireNonNull(routes.get(request.slot));
  }

  private void leaveRoute(Request request) {
    if (--routeOf(request).unanswered == 0) {
      routes.remove(request.slot);
    }
  }

  private RequestFailure closed() {
    return new RequestFailure(Kind.CLOSED, "the connection for the " + job + " is closed");
  }

  /** The lane that has a slot's unanswered requests, and their number. */
  private static final class Route {
    Lane lane;
    int unanswered;

    Route(Lane lane) {
      this.lane = lane;
    }
  }

  private final class Lane {
    final HostAndPort primary;
    final RequestQueue queue = new RequestQueue(settings.maxWaiting());
    final Condition hasWork = lock.newCondition();

    Lane(HostAndPort primary) {
      this.primary = primary;
    }

    void add(Request request) {
      queue.addLast(request);
      hasWork.signal();
    }

    void run() {
      BatchSender sender = new BatchSender(job, primary, primaries, guard, settings, log);
      for (List<Request> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
        boolean wasReached = sender.send(batch);
        lock.lock();
        try {
          requeue(batch, wasReached);
        } finally {
          lock.unlock();
        }
      }
    }

    /** Waits for requests. If it gives none, the lane has been removed. */
    private List<Request> nextBatch() {
      boolean isLast;
      lock.lock();
      try {
        awaitWork();
        if (!queue.isEmpty()) {
          return queue.take(MOST_IN_BATCH);
        }
        lanes.remove(primary);
        isLast = isShutDown && lanes.isEmpty();
      } finally {
        lock.unlock();
      }
      if (isLast) {
        end();
      }
      return List.of();
    }

    private void awaitWork() {
      try {
        for (long nanos = IDLE_LANE_LIFETIME.toNanos();
            nanos > 0 && queue.isEmpty() && !isShutDown; ) {
          nanos = hasWork.awaitNanos(nanos);
        }
      } catch (InterruptedException interrupted) {
        log.debug("The lane to {} was interrupted, and ends if it is idle", primary);
      }
    }

    /** Puts unanswered requests back in front, and moves the slots that belong elsewhere. */
    private void requeue(List<Request> batch, boolean wasReached) {
      Map<Integer, HostAndPort> redirects = new HashMap<>();
      for (int i = batch.size() - 1; i >= 0; i--) {
        Request request = batch.get(i);
        if (request.isDone()) {
          leaveRoute(request);
        } else {
          queue.addFirst(request);
          if (request.redirect != null) {
            redirects.put(request.slot, request.redirect.getTargetNode());
          }
        }
      }
      if (wasReached && redirects.isEmpty()) {
        return;
      }
      for (Request request : queue.take(Integer.MAX_VALUE)) {
        HostAndPort target =
            redirects.computeIfAbsent(
                request.slot, slot -> wasReached ? primary : primaries.primaryOf(slot));
        Lane lane = laneTo(target);
        routeOf(request).lane = lane;
        lane.add(request);
      }
    }
  }
}
