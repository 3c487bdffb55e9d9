package dev.tactus.store.contract;

import dev.tactus.spi.store.Change;

/** Short ways to write a {@link Change}. */
public final class Changes {
  private Changes() {}

  public static Change put(String key, String json) {
    return new Change(Change.Kind.PUT, key, json, Change.ANY_REVISION, 0);
  }

  public static Change update(String key, String json) {
    return new Change(Change.Kind.UPDATE, key, json, Change.ANY_REVISION, 0);
  }

  public static Change increment(String key, long amount) {
    return new Change(Change.Kind.INCREMENT, key, Long.toString(amount), Change.ANY_REVISION, 0);
  }

  public static Change delete(String key) {
    return new Change(Change.Kind.DELETE, key, "", Change.ANY_REVISION, 0);
  }

  public static Change ifRevision(long revision, Change change) {
    return new Change(
        change.kind(), change.key(), change.operand(), revision, change.lifetimeMillis());
  }

  public static Change lasting(long millis, Change change) {
    return new Change(change.kind(), change.key(), change.operand(), change.ifRevision(), millis);
  }
}
