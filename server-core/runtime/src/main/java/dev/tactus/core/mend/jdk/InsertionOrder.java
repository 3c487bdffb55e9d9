package dev.tactus.core.mend.jdk;

import static java.util.Objects.requireNonNull;

import dev.tactus.spi.store.Entry;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * A view of a hash map in the order that its keys were added, for the maps that have no linked
 * subclass in the JDK. The map reports each change. An iterator walks the keys that there were when
 * it was made, and skips those that have gone since.
 */
final class InsertionOrder<K, V> extends AbstractMap<K, V> implements Serializable {
  private static final long serialVersionUID = 1;

  private record Identity(@Nullable Object key) implements Serializable {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Identity identity && identity.key == key;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(key);
    }
  }

  private final Map<K, V> map;
  private final Map<Object, K> keys = new LinkedHashMap<>();

  InsertionOrder(Map<K, V> map) {
    this.map = map;
  }

  /** Notes that {@code key} may have been added or removed, and returns {@code result}. */
  @SuppressWarnings("unchecked") // The map holds it, so it is a K.
  synchronized @Nullable V changed(Object key, @Nullable V result) {
    Object slot = map instanceof IdentityHashMap ? new Identity(key) : key;
    if (map.containsKey(key)) {
      keys.putIfAbsent(slot, (K) key);
    } else {
      keys.remove(slot);
    }
    return result;
  }

  /** As {@link #changed}, for a removal that may not have happened. */
  boolean removed(Object key, boolean wasRemoved) {
    changed(key, null);
    return wasRemoved;
  }

  synchronized void cleared() {
    keys.values().removeIf(key -> !map.containsKey(key));
  }

  private synchronized List<K> keysNow() {
    return new ArrayList<>(keys.values());
  }

  @Override
  public boolean containsKey(Object key) {
    return map.containsKey(key);
  }

  @Override
  public Set<Entry<K, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return map.size();
      }

      @Override
      public Iterator<Entry<K, V>> iterator() {
        return new Entries();
      }
    };
  }

  @Override
  public Set<K> keySet() {
    return new LinkedKeySet<>(map, super.keySet(), null);
  }

  private final class Entries implements Iterator<Entry<K, V>> {
    private final Iterator<K> remaining = keysNow().iterator();
    private @Nullable Entry<K, V> upcoming;
    private @Nullable Entry<K, V> last;

    @Override
    public boolean hasNext() {
      while (upcoming == null && remaining.hasNext()) {
        K key = remaining.next();
        V value = map.get(key);
        if (value != null || (!(map instanceof ConcurrentMap) && map.containsKey(key))) {
          upcoming = new LiveEntry(key, value);
        }
      }
      return upcoming != null;
    }

    @Override
    public Entry<K, V> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      last = requireNonNull(upcoming);
      upcoming = null;
      return last;
    }

    @Override
    public void remove() {
      if (last == null) {
        throw new IllegalStateException();
      }
      map.remove(last.getKey());
      last = null;
    }
  }

  private final class LiveEntry extends SimpleEntry<K, V> {
    private static final long serialVersionUID = 1;

    LiveEntry(K key, @Nullable V value) {
      super(key, value);
    }

    @Override
    public V setValue(V value) {
      map.put(getKey(), value);
      return super.setValue(value);
    }
  }
}
