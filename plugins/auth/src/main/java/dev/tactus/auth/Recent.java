package dev.tactus.auth;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that makes room by forgetting what was used longest ago. */
final class Recent<V> extends LinkedHashMap<String, V> {
  static final int CAPACITY = 50_000;
  private static final long serialVersionUID = 1;

  Recent() {
    super(16, 0.75f, true);
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<String, V> eldest) {
    return size() > CAPACITY;
  }
}
