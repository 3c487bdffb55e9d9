package dev.tactus.core.mend.jdk;

import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Hashtable;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link Hashtable} that iterates in the order of insertion. */
@SuppressWarnings("JdkObsolete") // It is for the plugins that use one.
public class LinkedHashtable<K, V> extends Hashtable<K, V> {
  private static final long serialVersionUID = 1;

  private final InsertionOrder<K, V> order = new InsertionOrder<>(this);

  public LinkedHashtable() {}

  public LinkedHashtable(int capacity) {
    super(capacity);
  }

  public LinkedHashtable(int capacity, float loadFactor) {
    super(capacity, loadFactor);
  }

  public LinkedHashtable(Map<? extends K, ? extends V> map) {
    putAll(map);
  }

  @Override
  public synchronized @Nullable V put(K key, V value) {
    return order.changed(key, super.put(key, value));
  }

  @Override
  public synchronized @Nullable V putIfAbsent(K key, V value) {
    return order.changed(key, super.putIfAbsent(key, value));
  }

  @Override
  public synchronized @Nullable V remove(Object key) {
    return order.changed(key, super.remove(key));
  }

  @Override
  public synchronized boolean remove(Object key, Object value) {
    return order.removed(key, super.remove(key, value));
  }

  @Override
  public synchronized @Nullable V computeIfPresent(
      K key, BiFunction<? super K, ? super V, ? extends V> function) {
    return order.changed(key, super.computeIfPresent(key, function));
  }

  @Override
  public synchronized @Nullable V compute(
      K key, BiFunction<? super K, ? super V, ? extends V> function) {
    return order.changed(key, super.compute(key, function));
  }

  @Override
  public synchronized @Nullable V merge(
      K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
    return order.changed(key, super.merge(key, value, function));
  }

  @Override
  public synchronized @Nullable V computeIfAbsent(
      K key, Function<? super K, ? extends V> function) {
    return order.changed(key, super.computeIfAbsent(key, function));
  }

  @Override
  public synchronized Enumeration<K> keys() {
    return Collections.enumeration(keySet());
  }

  @Override
  public synchronized Enumeration<V> elements() {
    return Collections.enumeration(values());
  }

  @Override
  public Set<K> keySet() {
    return order.keySet();
  }

  @Override
  public Collection<V> values() {
    return order.values();
  }

  @Override
  public Set<Map.Entry<K, V>> entrySet() {
    return order.entrySet();
  }

  @Override
  public synchronized void forEach(BiConsumer<? super K, ? super V> action) {
    order.forEach(action);
  }

  @Override
  public synchronized void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
    order.replaceAll(function);
  }

  @Override
  public synchronized void clear() {
    super.clear();
    order.cleared();
  }

  @Override
  public synchronized Object clone() {
    return new LinkedHashtable<>(this);
  }
}
