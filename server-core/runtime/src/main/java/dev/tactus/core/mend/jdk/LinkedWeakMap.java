package dev.tactus.core.mend.jdk;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link WeakHashMap} that, if it is made in a step, holds its keys strongly and in order. A
 * replay would not collect garbage at the same moments.
 */
public class LinkedWeakMap<K, V> extends WeakHashMap<K, V> {
  private final @Nullable InsertionOrder<K, V> order =
      CurrentStep.environment() == null ? null : new InsertionOrder<>(this);

  public LinkedWeakMap() {}

  public LinkedWeakMap(int capacity) {
    super(capacity);
  }

  public LinkedWeakMap(int capacity, float loadFactor) {
    super(capacity, loadFactor);
  }

  public LinkedWeakMap(Map<? extends K, ? extends V> map) {
    putAll(map);
  }

  @Override
  public @Nullable V put(K key, V value) {
    return order == null ? super.put(key, value) : order.changed(key, super.put(key, value));
  }

  @Override
  public @Nullable V remove(Object key) {
    return order == null ? super.remove(key) : order.changed(key, super.remove(key));
  }

  @Override
  public void clear() {
    super.clear();
    if (order != null) {
      order.cleared();
    }
  }

  @Override
  public Set<K> keySet() {
    return order == null ? super.keySet() : order.keySet();
  }

  @Override
  public Collection<V> values() {
    return order == null ? super.values() : order.values();
  }

  @Override
  public Set<Map.Entry<K, V>> entrySet() {
    return order == null ? super.entrySet() : order.entrySet();
  }

  @Override
  public void forEach(BiConsumer<? super K, ? super V> action) {
    if (order == null) {
      super.forEach(action);
    } else {
      order.forEach(action);
    }
  }
}
