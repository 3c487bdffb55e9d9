package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceRef;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import redis.clients.jedis.BinaryJedisPubSub;
import redis.clients.jedis.Connection;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Games' subscriptions. They share one connection, which is opened at the first subscription and
 * again whenever it breaks. One thread reads it, and the control thread does everything else. Safe
 * on any thread.
 */
final class Channels implements AutoCloseable {
  private static final int MOST_CHANNELS = 100_000;
  private static final long RECONNECT_MILLIS = 200;

  private record Listener(
      ServiceRef owner, Consumer<byte[]> onMessage, CompletableFuture<@Nullable Void> confirmed) {}

  private final Settings settings;
  private final Logger log;
  private final int mostChannels;
  private final ScheduledExecutorService control;
  private final ScheduledExecutorService reader;

  /**
   * Subscribing to this again gets a reply, which shows that the connection is alive. It also keeps
   * Jedis reading when no game listens.
   */
  private final String heartbeatChannel;

  /** By channel, then by the listening service's handle. */
  private final Map<String, Map<Long, Listener>> listeners = new ConcurrentHashMap<>();

  private boolean started;
  private @Nullable Subscriber subscriber;

  Channels(Settings settings, Logger log, ThreadFactory threads) {
    this(settings, log, threads, MOST_CHANNELS);
  }

  Channels(Settings settings, Logger log, ThreadFactory threads, int mostChannels) {
    this.settings = settings;
    this.log = log;
    this.mostChannels = mostChannels;
    this.control = Executors.newSingleThreadScheduledExecutor(threads);
    this.reader = Executors.newSingleThreadScheduledExecutor(threads);
    this.heartbeatChannel = settings.key("heartbeat");
  }

  /**
   * Completes once Redis has confirmed it. A service has at most one listener on a channel, and the
   * listener ends with the service.
   */
  CompletionStage<@Nullable Void> subscribe(
      String channel, ServiceRef owner, Consumer<byte[]> onMessage) {
    long handle = owner.handle();
    Listener listener = new Listener(owner, onMessage, new CompletableFuture<>());
    control.execute(() -> add(channel, handle, listener));
    control.schedule(
        () -> {
          if (listener.confirmed().completeExceptionally(Failures.away())) {
            remove(channel, all -> all.remove(handle, listener));
          }
        },
        settings.timeout().toMillis(),
        MILLISECONDS);
    return listener.confirmed();
  }

  /** The limit is checked on the control thread, since a caller can't see the queued changes. */
  private void add(String channel, long handle, Listener listener) {
    if (listeners.size() >= mostChannels && !listeners.containsKey(channel)) {
      String why = "A node subscribes to at most " + mostChannels + " channels.";
      listener.confirmed().completeExceptionally(new TactusException(503, "overloaded", why));
      return;
    }
    start();
    listeners.computeIfAbsent(channel, name -> new ConcurrentHashMap<>()).put(handle, listener);
    send(open -> open.subscribe(channel.getBytes(UTF_8)));
  }

  void unsubscribe(String channel, long handle) {
    control.execute(() -> remove(channel, all -> all.remove(handle)));
  }

  private void remove(String channel, Consumer<Map<Long, Listener>> removal) {
    Map<Long, Listener> all = listeners.get(channel);
    if (all != null) {
      removal.accept(all);
      if (all.isEmpty()) {
        listeners.remove(channel);
        send(open -> open.unsubscribe(channel.getBytes(UTF_8)));
      }
    }
  }

  private void start() {
    if (!started) {
      started = true;
      long period = settings.timeout().toMillis();
      reader.scheduleWithFixedDelay(this::read, 0, RECONNECT_MILLIS, MILLISECONDS);
      control.scheduleWithFixedDelay(this::heartbeat, period, period, MILLISECONDS);
    }
  }

  private void heartbeat() {
    listeners
        .keySet()
        .forEach(
            channel ->
                remove(
                    channel,
                    all -> all.values().removeIf(listener -> !listener.owner().isAlive())));
    if (subscriber != null && !subscriber.hasReplied.getAndSet(false)) {
      disconnect();
    }
    send(open -> open.subscribe(heartbeatChannel.getBytes(UTF_8)));
  }

  private void send(Consumer<Subscriber> command) {
    try {
      if (subscriber != null && !subscriber.ended) {
        command.accept(subscriber);
      }
    } catch (JedisException broken) {
      disconnect();
    }
  }

  private void disconnect() {
    if (subscriber != null) {
      subscriber.closeSocket();
      subscriber = null;
    }
  }

  private void read() {
    try (RedisPool pool = RedisPool.open(settings.withoutBootWait(), log);
        Connection connection = pool.connections().getConnection()) {
      new Subscriber(connection).listen();
    } catch (IOException | RuntimeException failure) {
      log.debug("No subscriptions for now: {}", failure.getMessage());
    }
  }

  @Override
  public void close() {
    reader.shutdownNow();
    control.execute(
        () -> {
          disconnect();
          control.shutdownNow();
        });
  }

  /** Reads one connection until it breaks. */
  private final class Subscriber extends BinaryJedisPubSub {
    private final Connection connection;
    private final AtomicBoolean hasReplied = new AtomicBoolean();
    private volatile boolean ended;
    private boolean isInUse;

    Subscriber(Connection connection) {
      this.connection = connection;
    }

    void listen() {
      try {
        proceed(connection, heartbeatChannel.getBytes(UTF_8));
      } catch (JedisException failure) {
        if (isInUse && !reader.isShutdown()) {
          log.warn("Subscriptions miss messages until Redis is back: {}", failure.getMessage());
        }
      } finally {
        ended = true;
        closeSocket();
      }
    }

    void closeSocket() {
      try {
        connection.forceDisconnect();
      } catch (IOException failure) {
        log.debug("The subscriptions' connection didn't close", failure);
      }
    }

    @Override
    public void onSubscribe(byte[] channel, int count) {
      hasReplied.set(true);
      if (!isInUse) {
        isInUse = true;
        control.execute(
            () -> {
              subscriber = this;
              listeners
                  .keySet()
                  .forEach(name -> send(open -> open.subscribe(name.getBytes(UTF_8))));
            });
      }
      listenersOf(channel).forEach(listener -> listener.confirmed().complete(null));
    }

    @Override
    public void onMessage(byte[] channel, byte[] message) {
      hasReplied.set(true);
      listenersOf(channel).forEach(listener -> listener.onMessage().accept(message));
    }

    private Collection<Listener> listenersOf(byte[] channel) {
      return listeners.getOrDefault(new String(channel, UTF_8), Map.of()).values();
    }
  }
}
