package dev.tactus.core.mend.jdk;

import dev.tactus.spi.store.Entry;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ConcurrentHashMap} that iterates in the order of insertion, if a room may come to use
 * it. Its writes then take a lock. One that a service makes keeps the JDK's order and speed.
 */
public class LinkedConcurrentMap<K, V> extends ConcurrentHashMap<K, V> {
  private static final long serialVersionUID = 1;

  private final @Nullable InsertionOrder<K, V> order =
      CurrentStep.makesForRooms() ? new InsertionOrder<>(this) : null;

  public LinkedConcurrentMap() {}

  public LinkedConcurrentMap(int capacity) {
    super(capacity);
  }

  public LinkedConcurrentMap(int capacity, float loadFactor) {
    super(capacity, loadFactor);
  }

  public LinkedConcurrentMap(int capacity, float loadFactor, int concurrency) {
    super(capacity, loadFactor, concurrency);
  }

  public LinkedConcurrentMap(Map<? extends K, ? extends V> map) {
    putAll(map);
  }

  private @Nullable V changed(Object key, @Nullable V result) {
    return order == null ? result : order.changed(key, result);
  }

  @Override
  public @Nullable V put(K key, V value) {
    return changed(key, super.put(key, value));
  }

  @Override
  public @Nullable V putIfAbsent(K key, V value) {
    return changed(key, super.putIfAbsent(key, value));
  }

  @Override
  public @Nullable V remove(Object key) {
    return changed(key, super.remove(key));
  }

  @Override
  public boolean remove(Object key, Object value) {
    boolean wasRemoved = super.remove(key, value);
    return order == null ? wasRemoved : order.removed(key, wasRemoved);
  }

  @Override
  public @Nullable V computeIfPresent(
      K key, BiFunction<? super K, ? super V, ? extends V> function) {
    return changed(key, super.computeIfPresent(key, function));
  }

  @Override
  public @Nullable V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
    return changed(key, super.compute(key, function));
  }

  @Override
  public @Nullable V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
    return changed(key, super.merge(key, value, function));
  }

  @Override
  public @Nullable V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
    V present = get(key);
    return present != null ? present : changed(key, super.computeIfAbsent(key, function));
  }

  @Override
  public void putAll(Map<? extends K, ? extends V> map) {
    map.forEach((key, value) -> changed(key, super.put(key, value)));
  }

  @Override
  public void clear() {
    super.clear();
    if (order != null) {
      order.cleared();
    }
  }

  /** Stands in for {@link #keySet()}, whose type allows no override. */
  Set<K> orderedKeys() {
    return order == null ? super.keySet() : order.keySet();
  }

  @Override
  public Collection<V> values() {
    return order == null ? super.values() : order.values();
  }

  @Override
  public Set<Entry<K, V>> entrySet() {
    return order == null ? super.entrySet() : order.entrySet();
  }

  @Override
  public Enumeration<K> keys() {
    return Collections.enumeration(orderedKeys());
  }

  @Override
  public Enumeration<V> elements() {
    return Collections.enumeration(values());
  }

  @Override
  public void forEach(BiConsumer<? super K, ? super V> action) {
    entrySet().forEach(entry -> action.accept(entry.getKey(), entry.getValue()));
  }

  @Override
  public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
    orderedKeys().forEach(key -> computeIfPresent(key, function));
  }

  @Override
  public String toString() {
    return order == null ? super.toString() : order.toString();
  }
}
