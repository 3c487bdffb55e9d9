package dev.tactus.auth;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map of bounded size that evicts the least recently used entry. */
final class LruMap<V> extends LinkedHashMap<String, V> {
  static final int CAPACITY = 50_000;
  private static final long serialVersionUID = 1;

  LruMap() {
    super(16, 0.75f, true);
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<String, V> eldest) {
    return size() > CAPACITY;
  }
}
