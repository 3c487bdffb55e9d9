package dev.tactus.api.service;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.NodeInfo;
import dev.tactus.api.Players;
import dev.tactus.api.PluginContext;
import dev.tactus.api.Provided;
import dev.tactus.api.Timers;
import dev.tactus.api.room.Rooms;
import dev.tactus.api.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A service's access to the node. What it registers here is removed when it exits. Use it on the
 * service's own turn only: elsewhere, the methods that change the service throw.
 *
 * <p>Payloads are values: the receiver never sees a later change by the sender, and may read them
 * as any type with matching field names. A handler that takes no data names {@code Void}.
 */
@Provided
public interface ServiceContext {
  /** The plugin that this service belongs to: its settings, logger and metrics. */
  PluginContext plugin();

  /** This service's handle, which is never reused. */
  long handle();

  /**
   * Serves clients that have logged in. Types 1000 to 1099 are Tactus's own.
   *
   * @throws IllegalStateException naming both owners, if the route is taken
   */
  <T> void route(int type, int action, Class<T> dataType, Consumer<Request<T>> handler);

  /** As {@link #route}, with no login needed. */
  <T> void publicRoute(int type, int action, Class<T> dataType, Consumer<Request<T>> handler);

  /**
   * Serves a method and exact path on the WebSocket listeners, open to anyone who can reach them.
   * Reply with an {@link HttpResponse}, or with any other value for a 200 with its JSON.
   */
  void httpRoute(String method, String path, Consumer<Call<HttpRequest>> handler);

  /** Handles what other services {@code send} or {@code call} under the name {@code method}. */
  <T> void on(String method, Class<T> dataType, Consumer<Call<T>> handler);

  /** Handles the methods that have no handler of their own. It gets each one's name. */
  void onOther(BiConsumer<String, Call<JsonNode>> handler);

  /**
   * Runs {@code task} on this service's turn, unless it is gone or its mailbox is full. Safe on any
   * thread.
   */
  boolean post(Runnable task);

  /** A stage with the outcome of {@code elsewhere}, which completes on this service's turn. */
  <T> CompletionStage<T> adopt(CompletionStage<T> elsewhere);

  /** How many messages are in this service's mailbox, with those of the current turn. */
  int backlog();

  /**
   * Starts a service of this plugin. It can be sent to at once; if its launch fails, so do the
   * calls that were queued for it.
   */
  ServiceRef launch(String type);

  /** As {@link #launch(String)}, with an argument. */
  ServiceRef launch(String type, Object argument);

  /**
   * Takes a name by which others find this service.
   *
   * @throws IllegalStateException naming both owners, if the name is taken
   */
  void register(String name);

  /**
   * Whichever service has {@code name} at each use. This plugin's boot services also go by their
   * type's name alone.
   */
  ServiceRef service(String name);

  /** The service with this handle. */
  ServiceRef service(long handle);

  /**
   * The {@linkplain ServiceType#keyed keyed service} with this key, which a message starts if need
   * be. The reference outlives any one instance, so its handle is 0 and it can't be watched.
   *
   * @param type one of this plugin's, or else {@code <plugin id>/<name>}
   * @param key from 1 to 512 characters
   */
  ServiceRef keyed(String type, String key);

  /** Runs {@code onExit} once {@code service} has ended, or soon if it already has. */
  void watch(ServiceRef service, Runnable onExit);

  /** Ends this service when the current callback returns. What it hasn't answered gets 503. */
  void exit();

  /**
   * Carries this service's state over a reload of its plugin. Call it in the constructor. When a
   * new build starts, the service that has {@code key} in the old build answers what it has begun,
   * gives its state and ends; the one that has it in the new build then takes the state, before any
   * message that came after the switch. With no predecessor, {@code restore} doesn't run.
   *
   * @param key unique among the plugin's services
   * @param type plain data, which the new build may read as another type with matching field names
   */
  <S> void handOver(String key, Class<S> type, Supplier<S> save, Consumer<S> restore);

  /** Hears what is published on {@code topic}. */
  <T> void subscribe(String topic, Class<T> dataType, Consumer<T> handler);

  /** Stops hearing {@code topic}, even what is already on its way. */
  void unsubscribe(String topic);

  /** Tells every subscriber of {@code topic}. */
  void publish(String topic, @Nullable Object data);

  /** Hears one kind of the node's own events. */
  <E extends Event> void onEvent(Class<E> kind, Consumer<E> handler);

  /** The nodes that this one has a link to, and itself, by id. */
  List<NodeInfo> nodes();

  /** The players who are online. */
  Players players();

  /** The node's rooms. */
  Rooms rooms();

  /** This plugin's namespace of the store. */
  Store store();

  /** This service's timers. */
  Timers timers();

  /** The wall clock, which is virtual under the test kit. */
  Instant now();

  /** The time since the node started, on the monotonic clock that timers use. */
  Duration uptime();

  /** Runs at each tick of the node, with the tick's number. Never, if {@code tick_hertz} is 0. */
  void onTick(LongConsumer hook);

  /** Runs at the first tick in each {@code period}, with the tick's number. */
  void onTickEvery(Duration period, LongConsumer hook);

  /** Runs when all hooks of a tick have returned, with the time left until the next one. */
  void beforeSleep(Consumer<Duration> hook);

  /**
   * Runs {@code work} on a bounded pool, off the workers; fails with 503 if its queue is full. The
   * work must not touch the service's fields.
   */
  <T> CompletionStage<T> blocking(Callable<T> work);

  /**
   * Sends an HTTP request. Any status is a response; no answer in time fails with 504, and an
   * unreachable server or an oversize body with 502.
   */
  CompletionStage<HttpResponse> fetch(HttpRequest request);
}
