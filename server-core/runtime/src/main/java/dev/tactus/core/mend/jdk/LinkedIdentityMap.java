package dev.tactus.core.mend.jdk;

import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** An {@link IdentityHashMap} that iterates in the order of insertion. */
public class LinkedIdentityMap<K, V> extends IdentityHashMap<K, V> {
  private static final long serialVersionUID = 1;

  private final InsertionOrder<K, V> order = new InsertionOrder<>(this);

  public LinkedIdentityMap() {}

  public LinkedIdentityMap(int capacity) {
    super(capacity);
  }

  @SuppressWarnings("IdentityHashMapUsage") // The superclass has this constructor.
  public LinkedIdentityMap(Map<? extends K, ? extends V> map) {
    putAll(map);
  }

  @Override
  public @Nullable V put(K key, V value) {
    return order.changed(key, super.put(key, value));
  }

  @Override
  public @Nullable V remove(Object key) {
    return order.changed(key, super.remove(key));
  }

  @Override
  public boolean remove(Object key, Object value) {
    return order.removed(key, super.remove(key, value));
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
  public void forEach(BiConsumer<? super K, ? super V> action) {
    order.forEach(action);
  }

  @Override
  public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
    order.replaceAll(function);
  }

  @Override
  public void clear() {
    super.clear();
    order.cleared();
  }

  @Override
  public Object clone() {
    return new LinkedIdentityMap<>(this);
  }
}
