package dev.tactus.core.service;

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
import java.util.function.Supplier;

/**
 * Publish and subscribe. A game's topics are strings and the node's events are classes, so neither
 * can pass for the other. Publishing is safe on any thread.
 */
public final class Topics {
  private final Map<Object, Map<ServiceCell, Subscription>> byTopic = new ConcurrentHashMap<>();

  private final Supplier<RemoteServices> remote;

  Topics(Supplier<RemoteServices> remote) {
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
    remote.get().publish(topic, payload);
  }

  /** Tells only this node's subscribers. */
  public void publishHere(String topic, Payload payload) {
    deliver(topic, payload, cell -> true);
  }

  public void raise(Event event) {
    deliver(event.getClass(), event, cell -> true);
  }

  /** Tells just one generation. */
  public void raise(Event event, PluginScope owner) {
    deliver(event.getClass(), event, cell -> cell.plugin().equals(owner));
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
  }

  private void advertise(Object topic, boolean isHeard) {
    if (topic instanceof String name) {
      remote.get().advertise(Capability.TOPIC, name, 0, isHeard);
    }
  }

  /** Running it ends it. */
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
