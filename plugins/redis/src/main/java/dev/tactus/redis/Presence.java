package dev.tactus.redis;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Shows that this process is alive, by keeping a connection subscribed to the node's channel on the
 * primary that has the leases. The system closes it when the process dies, and keeps it open while
 * the process is frozen.
 *
 * <p>A thread of its own asks that primary again and again whether it has the subscriber. This one
 * check notices a broken connection, a restart, a failover and a moved slot. Safe on any thread.
 */
final class Presence implements AutoCloseable {
  private static final Duration CHECK_PERIOD = Duration.ofMillis(200);
  private static final Duration CHECK_PERIOD_WHILE_FORBIDDEN = Duration.ofSeconds(30);

  /** A check that is due, and the stage of those who wait for it. */
  private record Check(String node, CompletableFuture<Void> done) {}

  private record Subscription(String node, Connection connection) {}

  private final Leases leases;
  private final RedisPool pool;
  private final Logger log;

  // The monitor guards these four.
  private @Nullable String node;
  private CompletableFuture<Void> nextCheck = new CompletableFuture<>();
  private boolean isCheckWanted;
  private boolean isClosed;

  private volatile @Nullable Subscription subscription;
  private boolean isForbidden;

  /** Starts no thread yet. {@code pool} must be the one under the leases' pipeline. */
  Presence(Leases leases, RedisPool pool, Logger log) {
    this.leases = leases;
    this.pool = pool;
    this.log = log;
  }

  /**
   * Subscribes under this name from now on, in place of any earlier one. The stage completes once
   * Redis has confirmed or forbidden that, and fails with an {@link IOException} otherwise.
   */
  synchronized CompletableFuture<Void> announce(String name) {
    if (isClosed) {
      return CompletableFuture.failedFuture(closed());
    }
    if (node == null) {
      Threads.daemon("redis-presence", this::run).start();
    }
    node = name;
    isCheckWanted = true;
    notifyAll();
    return nextCheck;
  }

  private void run() {
    for (Check check = awaitCheck(); check != null; check = awaitCheck()) {
      try {
        keepSubscribed(check.node());
        check.done().complete(null);
      } catch (IOException failure) {
        check.done().completeExceptionally(failure);
      } catch (RuntimeException | Error failure) {
        String cause = "Redis: " + Failures.rootOf(failure).getMessage();
        check.done().completeExceptionally(new IOException(cause, failure));
      }
    }
    disconnect();
  }

  /** Gives null once this is closed. */
  private synchronized @Nullable Check awaitCheck() {
    long nanos = (isForbidden ? CHECK_PERIOD_WHILE_FORBIDDEN : CHECK_PERIOD).toNanos();
    long deadline = System.nanoTime() + nanos;
    while (nanos > 0 && !isCheckWanted && !isClosed) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, nanos);
      } catch (InterruptedException interrupted) {
        log.debug("The check of this node's subscription goes on after an interrupt");
      }
      nanos = deadline - System.nanoTime();
    }
    if (isClosed || node == null) {
      return null;
    }
    Check check = new Check(node, nextCheck);
    nextCheck = new CompletableFuture<>();
    isCheckWanted = false;
    return check;
  }

  private void keepSubscribed(String name) throws IOException {
    Subscription old = subscription;
    if (old != null && !old.node().equals(name)) {
      unsubscribe(old.connection());
    }
    // The question follows redirects, so the pool then knows which primary has the leases.
    if (!Failures.await(leases.isConnected(name)) || subscription == null) {
      disconnect();
      subscribe(name);
    }
  }

  private void subscribe(String name) {
    Connection connection = pool.dial(pool.primaryOf(Leases.SLOT));
    subscription = new Subscription(name, connection);
    try {
      connection.executeCommand(
          new CommandArguments(Protocol.Command.SUBSCRIBE).add(leases.channelOf(name)));
      isForbidden = false;
    } catch (JedisException failure) {
      disconnect();
      if (String.valueOf(failure.getMessage()).startsWith("OOM")) {
        return; // A full Redis 8 refuses subscriptions, and the node must still get its lease.
      }
      if (!(failure instanceof JedisDataException) || Failures.mayPass(failure)) {
        throw failure;
      }
      if (!isForbidden) {
        log.warn(
            "Redis forbids the channel {}, so this node's death will be noticed only when its lease lapses: {}",
            leases.channelOf(name),
            failure.getMessage());
      }
      isForbidden = true;
    }
  }

  /** Waits for the reply, so that the next script already finds the old name disconnected. */
  private void unsubscribe(Connection connection) {
    try {
      connection.executeCommand(Protocol.Command.UNSUBSCRIBE);
    } catch (JedisException broken) {
      log.debug("The subscription under this node's old name had already broken", broken);
    }
    disconnect();
  }

  private void disconnect() {
    Subscription old = subscription;
    subscription = null;
    if (old != null) {
      cut(old);
    }
  }

  private void cut(Subscription open) {
    try {
      open.connection().forceDisconnect();
    } catch (IOException failure) {
      log.debug("The connection that shows this node's presence didn't close", failure);
    }
  }

  @Override
  public void close() {
    CompletableFuture<Void> waiting;
    synchronized (this) {
      isClosed = true;
      waiting = nextCheck;
      notifyAll();
    }
    waiting.completeExceptionally(closed());
    Subscription open = subscription;
    if (open != null) {
      cut(open);
    }
  }

  private static IOException closed() {
    return new IOException("The journal is closed");
  }
}
