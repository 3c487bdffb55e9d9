package dev.tactus.core.service;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.service.Event;
import dev.tactus.core.value.DataType;
import dev.tactus.core.value.Payload;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Publish and subscribe. A game's topics are strings and the node's events are classes, so they
 * can't collide. Publishing is safe on any thread.
 */
public final class Topics {
  private final Map<Object, Map<ServiceCell, Subscription>> byTopic = new ConcurrentHashMap<>();

  /** How many services listen for each kind of player event, by {@link #audienceOf}. */
  private final Map<String, Integer> audiences = new ConcurrentHashMap<>();

  private final RemoteServices remote;

  Topics(RemoteServices remote) {
    this.remote = remote;
  }

  public <T> void subscribe(ServiceCell cell, String topic, Class<T> type, Consumer<T> handler) {
    DataType<T> dataType = cell.plugin().values().dataType(type);
    add(cell, topic, payload -> handler.accept(dataType.read((Payload) payload)));
  }

  public <E extends Event> void listen(ServiceCell cell, Class<E> kind, Consumer<E> handler) {
    if (!kind.isRecord()) {
      throw new IllegalArgumentException("name one kind of event, such as Event.Ready");
    }
    add(cell, kind, event -> handler.accept(kind.cast(event)));
  }

  public void unsubscribe(ServiceCell cell, String topic) {
    Subscription subscription = byTopic.getOrDefault(topic, Map.of()).get(cell);
    if (subscription != null) {
      cell.disown(subscription);
      subscription.run();
    }
  }

  public void publish(String topic, Payload payload) {
    publishHere(topic, payload);
    remote.publish(topic, payload);
  }

  /** Tells only this node's subscribers. */
  public void publishHere(String topic, Payload payload) {
    deliver(topic, payload, cell -> true);
  }

  public void raise(Event event) {
    deliver(event.getClass(), event, cell -> true);
  }

  public void raise(Event event, Predicate<ServiceCell> which) {
    deliver(event.getClass(), event, which);
  }

  private void deliver(Object topic, Object content, Predicate<ServiceCell> which) {
    for (Subscription subscription : byTopic.getOrDefault(topic, Map.of()).values()) {
      ServiceCell cell = subscription.cell;
      if (which.test(cell) && cell.plugin().listens(cell)) {
        cell.offer(() -> subscription.hear(content));
      }
    }
  }

  private void add(ServiceCell cell, Object topic, Consumer<Object> handler) {
    Subscription known = byTopic.getOrDefault(topic, Map.of()).get(cell);
    if (known != null) {
      known.handlers.add(handler);
      return;
    }
    Subscription subscription = new Subscription(cell, topic, handler);
    byTopic.compute(
        topic,
        (same, present) -> {
          // Sorted, so that a simulation delivers in the same order each run.
          Map<ServiceCell, Subscription> subscribers =
              present != null
                  ? present
                  : new ConcurrentSkipListMap<>(Comparator.comparingLong(ServiceCell::handle));
          subscribers.put(cell, subscription);
          if (present == null) {
            advertise(topic, true);
          }
          return subscribers;
        });
    cell.own(subscription);
    count(topic, cell, 1);
  }

  /**
   * Names a set of services that share one copy of a player event. A group that runs on every node
   * must receive the event on only one of them, so it forms a set of its own.
   */
  public static String audienceOf(Class<?> kind, ServiceGroup group) {
    return kind.getSimpleName()
        + " "
        + (group.scope() == ServiceGroup.Scope.PER_NODE ? group.name() : "");
  }

  private void count(Object topic, ServiceCell cell, int change) {
    if (topic instanceof Class<?> kind
        && (Event.OfPlayer.class.isAssignableFrom(kind) || kind == Event.ConnectionClosed.class)) {
      audiences.compute(
          audienceOf(kind, cell.group()),
          (name, before) -> {
            int after = requireNonNullElse(before, 0) + change;
            if (before == null || after == 0) {
              remote.advertise(Capability.PLAYER_EVENT, name, 0, after > 0);
            }
            return after == 0 ? null : after;
          });
    }
  }

  private void advertise(Object topic, boolean isHeard) {
    if (topic instanceof String name) {
      remote.advertise(Capability.TOPIC, name, 0, isHeard);
    }
  }

  /** One service's subscription to a topic. Running it unsubscribes. */
  private final class Subscription implements Runnable {
    final ServiceCell cell;
    final Object topic;
    final List<Consumer<Object>> handlers = new CopyOnWriteArrayList<>();
    boolean ended;

    Subscription(ServiceCell cell, Object topic, Consumer<Object> handler) {
      this.cell = cell;
      this.topic = topic;
      handlers.add(handler);
    }

    void hear(Object content) {
      for (Consumer<Object> handler : handlers) {
        if (ended || !cell.guard(() -> handler.accept(content))) {
          return;
        }
      }
    }

    @Override
    public void run() {
      ended = true;
      count(topic, cell, -1);
      byTopic.computeIfPresent(
          topic,
          (same, subscribers) -> {
            subscribers.remove(cell);
            if (subscribers.isEmpty()) {
              advertise(topic, false);
            }
            return subscribers.isEmpty() ? null : subscribers;
          });
    }
  }
}
