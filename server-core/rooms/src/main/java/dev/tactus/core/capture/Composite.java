package dev.tactus.core.capture;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A captured object or list. Two that differ are nearly always told apart in constant time. */
public final class Composite {
  private final @Nullable Keys keys;
  private final Object[] members;
  private final long hash;
  private final int valueCount;
  private final int depth;

  /**
   * Keeps the array, so the caller must not change it.
   *
   * @param keys null for a list
   */
  public Composite(@Nullable Keys keys, Object[] members) {
    long hashed = keys == null ? Hashing.LIST : keys.hash();
    long count = 1L + members.length;
    int deepest = 0;
    for (Object member : members) {
      hashed = Hashing.add(hashed, Hashing.of(member));
      if (member instanceof Composite inner) {
        count += inner.valueCount - 1;
        deepest = Math.max(deepest, inner.depth);
      }
    }
    if (count > Capture.MAX_VALUES) {
      throw new IllegalStateException("a view has at most " + Capture.MAX_VALUES + " values");
    }
    this.keys = keys;
    this.members = members;
    this.hash = Hashing.add(hashed, members.length);
    this.valueCount = (int) count;
    this.depth = deepest + 1;
  }

  /** Null for a list. */
  public @Nullable Keys keys() {
    return keys;
  }

  public boolean isList() {
    return keys == null;
  }

  public int size() {
    return members.length;
  }

  public Object member(int index) {
    return members[index];
  }

  /** The ids of a list whose elements all have a whole number as their id, or all a string. */
  public @Nullable Keys ids() {
    if (keys != null || members.length == 0) {
      return null;
    }
    Object first = idOf(members[0]);
    if (first instanceof Long) {
      long[] ids = new long[members.length];
      for (int i = 0; i < ids.length; i++) {
        if (!(idOf(members[i]) instanceof Long id)) {
          return null;
        }
        ids[i] = id;
      }
      return Keys.of(ids);
    }
    return first instanceof String ? textIds() : null;
  }

  private @Nullable Keys textIds() {
    String[] ids = new String[members.length];
    for (int i = 0; i < ids.length; i++) {
      if (!(idOf(members[i]) instanceof String id)) {
        return null;
      }
      ids[i] = id;
    }
    return Keys.of(ids);
  }

  private static @Nullable Object idOf(Object element) {
    if (element instanceof Composite entity && entity.keys != null) {
      int index = entity.keys.indexOfId();
      return index < 0 ? null : entity.members[index];
    }
    return null;
  }

  long hash() {
    return hash;
  }

  int valueCount() {
    return valueCount;
  }

  int depth() {
    return depth;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Composite that
            && hash == that.hash
            && Objects.equals(keys, that.keys)
            && Arrays.equals(members, that.members));
  }

  @Override
  public int hashCode() {
    return Long.hashCode(hash);
  }
}
