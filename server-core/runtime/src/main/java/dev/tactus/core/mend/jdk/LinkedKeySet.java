package dev.tactus.core.mend.jdk;

import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * A map's keys in order. It also takes the place of {@link ConcurrentHashMap.KeySetView}, which
 * can't be extended, and which reads and writes its map's table directly.
 */
public final class LinkedKeySet<K, V> extends AbstractSet<K> {
  private final Map<K, V> map;
  private final Iterable<K> inOrder;
  private final @Nullable V mappedValue;

  LinkedKeySet(Map<K, V> map, Iterable<K> inOrder, @Nullable V mappedValue) {
    this.map = map;
    this.inOrder = inOrder;
    this.mappedValue = mappedValue;
  }

  public static <K> LinkedKeySet<K, Boolean> newKeySet() {
    return keySet(new LinkedConcurrentMap<>(), true);
  }

  public static <K> LinkedKeySet<K, Boolean> newKeySet(int capacity) {
    return keySet(new LinkedConcurrentMap<>(capacity), true);
  }

  public static <K, V> Set<K> keySet(Map<K, V> map) {
    return map instanceof LinkedConcurrentMap<K, V> linked ? keySet(linked) : map.keySet();
  }

  public static <K, V> LinkedKeySet<K, V> keySet(ConcurrentHashMap<K, V> map) {
    return keySet(map, null);
  }

  public static <K, V> LinkedKeySet<K, V> keySet(
      ConcurrentHashMap<K, V> map, @Nullable V mappedValue) {
    return new LinkedKeySet<>(
        map,
        map instanceof LinkedConcurrentMap<K, V> linked ? linked.orderedKeys() : map.keySet(),
        mappedValue);
  }

  /** Its map, which need not be a concurrent one. */
  public Map<K, V> map() {
    return map;
  }

  public ConcurrentHashMap<K, V> getMap() {
    return (ConcurrentHashMap<K, V>) map;
  }

  public @Nullable V getMappedValue() {
    return mappedValue;
  }

  @Override
  public Iterator<K> iterator() {
    return inOrder.iterator();
  }

  /** The inherited one trusts the size, which another thread may change meanwhile. */
  @Override
  public Spliterator<K> spliterator() {
    return Spliterators.spliteratorUnknownSize(iterator(), Spliterator.ORDERED);
  }

  @Override
  public int size() {
    return map.size();
  }

  @Override
  public boolean contains(Object key) {
    return map.containsKey(key);
  }

  @Override
  public boolean add(K key) {
    if (mappedValue == null) {
      throw new UnsupportedOperationException();
    }
    return map.putIfAbsent(key, mappedValue) == null;
  }

  @Override
  public boolean remove(Object key) {
    boolean had = map.containsKey(key);
    return map.remove(key) != null || (had && !(map instanceof ConcurrentMap));
  }
}
