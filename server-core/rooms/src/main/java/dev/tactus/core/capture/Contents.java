package dev.tactus.core.capture;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a map, a collection or an array held when it was captured. Checking that it still holds the
 * same instances costs far less than capturing it again.
 */
final class Contents {
  /** It stands only while none of the members can change inside. */
  final Object captured;

  /** An array of the members, in which a map's keys and values alternate. */
  private final Object members;

  Contents(Object container, Object captured) {
    this.captured = captured;
    if (container instanceof Map<?, ?> map) {
      members =
          map.entrySet().stream()
              .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
              .toArray();
    } else if (container instanceof Collection<?> collection) {
      members = collection.toArray();
    } else {
      members = Array.newInstance(container.getClass().getComponentType(), sizeOf(container));
      System.arraycopy(container, 0, members, 0, sizeOf(container));
    }
  }

  static int sizeOf(Object container) {
    if (container instanceof Map<?, ?> map) {
      return map.size();
    }
    return container instanceof Collection<?> all ? all.size() : Array.getLength(container);
  }

  boolean areThoseOf(Object container) {
    if (!(members instanceof Object[] instances)) {
      return Objects.deepEquals(members, container);
    } else if (container instanceof Map<?, ?> map) {
      return instances.length == 2 * map.size() && areSame(instances, map);
    }
    Collection<?> all =
        container instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) container;
    return instances.length == all.size() && areSame(instances, all.iterator());
  }

  private static boolean areSame(Object[] instances, Map<?, ?> map) {
    int next = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (entry.getKey() != instances[next++] || entry.getValue() != instances[next++]) {
        return false;
      }
    }
    return true;
  }

  private static boolean areSame(Object[] instances, Iterator<?> members) {
    for (Object instance : instances) {
      if (members.next() != instance) {
        return false;
      }
    }
    return true;
  }
}
