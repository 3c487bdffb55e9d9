package dev.tactus.core.mend.jdk;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collector;
import java.util.stream.Collectors;

/** The {@link Collectors} whose results would be unordered, keeping the order of the stream. */
public final class LinkedCollectors {
  private LinkedCollectors() {}

  public static <T> Collector<T, ?, Set<T>> toSet() {
    return Collectors.toCollection(LinkedHashSet::new);
  }

  public static <T> Collector<T, ?, Set<T>> toUnmodifiableSet() {
    return Collectors.collectingAndThen(LinkedCollectors.<T>toSet(), LinkedSets::copyOf);
  }

  public static <T, K, V> Collector<T, ?, Map<K, V>> toMap(
      Function<T, K> key, Function<T, V> value) {
    return toMap(key, value, LinkedCollectors::duplicate);
  }

  public static <T, K, V> Collector<T, ?, Map<K, V>> toMap(
      Function<T, K> key, Function<T, V> value, BinaryOperator<V> merge) {
    return Collectors.toMap(key, value, merge, LinkedHashMap::new);
  }

  public static <T, K, V> Collector<T, ?, Map<K, V>> toUnmodifiableMap(
      Function<T, K> key, Function<T, V> value) {
    return toUnmodifiableMap(key, value, LinkedCollectors::duplicate);
  }

  public static <T, K, V> Collector<T, ?, Map<K, V>> toUnmodifiableMap(
      Function<T, K> key, Function<T, V> value, BinaryOperator<V> merge) {
    return Collectors.collectingAndThen(toMap(key, value, merge), LinkedMaps::copyOf);
  }

  public static <T, K, V> Collector<T, ?, ConcurrentMap<K, V>> toConcurrentMap(
      Function<T, K> key, Function<T, V> value) {
    return toConcurrentMap(key, value, LinkedCollectors::duplicate);
  }

  public static <T, K, V> Collector<T, ?, ConcurrentMap<K, V>> toConcurrentMap(
      Function<T, K> key, Function<T, V> value, BinaryOperator<V> merge) {
    return Collectors.toConcurrentMap(key, value, merge, LinkedConcurrentMap::new);
  }

  public static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> key) {
    return groupingBy(key, Collectors.toList());
  }

  public static <T, K, V> Collector<T, ?, Map<K, V>> groupingBy(
      Function<T, K> key, Collector<T, ?, V> group) {
    return Collectors.groupingBy(key, LinkedHashMap::new, group);
  }

  public static <T, K> Collector<T, ?, ConcurrentMap<K, List<T>>> groupingByConcurrent(
      Function<T, K> key) {
    return groupingByConcurrent(key, Collectors.toList());
  }

  public static <T, K, V> Collector<T, ?, ConcurrentMap<K, V>> groupingByConcurrent(
      Function<T, K> key, Collector<T, ?, V> group) {
    return Collectors.groupingByConcurrent(key, LinkedConcurrentMap::new, group);
  }

  private static <V> V duplicate(V first, V second) {
    throw new IllegalStateException("Duplicate key, for the values " + first + " and " + second);
  }
}
