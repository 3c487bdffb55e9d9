package dev.tactus.core.capture;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A captured object or list. Two that differ are nearly always told apart in constant time. */
public final class Composite {
  private static final Object[] NO_MEMBERS = {};

  private final @Nullable Keys keys;
  private final Object[] members;

  /**
   * A record of numbers, such as a position, keeps them here in place of {@link #members}. Without
   * a box for each, it is compared in far fewer reads of memory.
   */
  private final long @Nullable [] numbers;

  /** A bit for each of the {@link #numbers} that holds the bits of a double. */
  private final int reals;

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
    this.numbers = null;
    this.reals = 0;
    this.hash = Hashing.add(hashed, members.length);
    this.valueCount = (int) count;
    this.depth = deepest + 1;
  }

  /** A record of numbers. Keeps the array, so the caller must not change it. */
  Composite(Keys keys, long[] numbers, int reals) {
    this.keys = keys;
    this.members = NO_MEMBERS;
    this.numbers = numbers;
    this.reals = reals;
    long hashed = keys.hash();
    for (int i = 0; i < numbers.length; i++) {
      hashed = Hashing.add(hashed, isReal(i) ? Hashing.ofReal(numbers[i]) : numbers[i]);
    }
    this.hash = Hashing.add(hashed, numbers.length);
    this.valueCount = 1 + numbers.length;
    this.depth = 1;
  }

  /** Null for a list. */
  public @Nullable Keys keys() {
    return keys;
  }

  public boolean isList() {
    return keys == null;
  }

  public int size() {
    return numbers != null ? numbers.length : members.length;
  }

  public Object member(int index) {
    if (numbers == null) {
      return members[index];
    } else if (isReal(index)) {
      return Double.longBitsToDouble(numbers[index]);
    }
    return numbers[index];
  }

  /** Whether both are records of numbers, with their doubles in the same places. */
  public boolean hasNumbersLike(Composite other) {
    return numbers != null && other.numbers != null && reals == other.reals;
  }

  /** In a record of numbers, a whole number or the bits of a double. */
  public long number(int index) {
    return requireNonNull(numbers)[index];
  }

  /** In a record of numbers, whether this one is a double. */
  public boolean isReal(int index) {
    return (reals >>> index & 1) != 0;
  }

  /**
   * The ids of a list whose elements all have a whole number as their id, or all a string. Up to a
   * quarter of them may be null, and each of those repeats the id before it.
   */
  public @Nullable Keys ids() {
    int nulls = 0;
    while (nulls < members.length && members[nulls] == Capture.Null.NULL) {
      nulls++;
    }
    Object first = keys != null || nulls == members.length ? null : idOf(members[nulls]);
    if (!(first instanceof Long || first instanceof String)) {
      return null;
    }
    long[] wholes = new long[first instanceof Long ? members.length : 0];
    String[] texts = new String[members.length - wholes.length];
    Object id = first instanceof Long ? (Object) (-Capture.MAX_WHOLE) : "";
    nulls = 0;
    for (int i = 0; i < members.length; i++) {
      if (members[i] != Capture.Null.NULL) {
        id = idOf(members[i]);
      } else if (++nulls > members.length / 4) {
        return null;
      }
      if (id instanceof Long whole && wholes.length > 0) {
        wholes[i] = whole;
      } else if (id instanceof String text && texts.length > 0) {
        texts[i] = text;
      } else {
        return null;
      }
    }
    return wholes.length > 0 ? Keys.of(wholes) : Keys.of(texts);
  }

  private static @Nullable Object idOf(Object element) {
    if (element instanceof Composite entity && entity.keys != null) {
      int index = entity.keys.indexOfId();
      return index < 0 ? null : entity.member(index);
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
            && hasMembersOf(that));
  }

  private boolean hasMembersOf(Composite other) {
    if (hasNumbersLike(other)) {
      return Arrays.equals(numbers, other.numbers);
    } else if (numbers == null && other.numbers == null) {
      return Arrays.equals(members, other.members);
    }
    return IntStream.range(0, size()).allMatch(i -> member(i).equals(other.member(i)));
  }

  @Override
  public int hashCode() {
    return Long.hashCode(hash);
  }
}
