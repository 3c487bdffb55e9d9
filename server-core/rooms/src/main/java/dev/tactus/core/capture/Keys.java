package dev.tactus.core.capture;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An object's keys in their order, or a list's ids. Keys that are all whole numbers are kept as
 * numbers, whatever type the game had for them.
 */
public final class Keys {
  private static final int MOST_DIGITS = 16;

  // Exactly one of these two is set.
  private final long @Nullable [] numbers;
  private final String @Nullable [] names;

  private final long hash;
  private final boolean ascends;
  private final int indexOfId;
  private final boolean areFields;

  private Keys(long[] numbers) {
    long hashed = Hashing.OBJECT;
    boolean ascending = true;
    for (int i = 0; i < numbers.length; i++) {
      hashed = Hashing.add(hashed, numbers[i]);
      ascending &= i == 0 || numbers[i - 1] < numbers[i];
    }
    this.numbers = numbers;
    this.names = null;
    this.hash = hashed;
    this.ascends = ascending;
    this.indexOfId = -1;
    this.areFields = false;
  }

  private Keys(String[] names) {
    long hashed = Hashing.OBJECT;
    boolean ascending = true;
    for (int i = 0; i < names.length; i++) {
      hashed = Hashing.add(hashed, Hashing.of(names[i]));
      ascending = ascending && (i == 0 || names[i - 1].compareTo(names[i]) < 0);
    }
    this.numbers = null;
    this.names = names;
    this.hash = hashed;
    this.ascends = ascending;
    this.indexOfId = Arrays.asList(names).indexOf("id");
    this.areFields = false;
  }

  private Keys(Keys fields) {
    this.numbers = fields.numbers;
    this.names = fields.names;
    this.hash = fields.hash;
    this.ascends = fields.ascends;
    this.indexOfId = fields.indexOfId;
    this.areFields = true;
  }

  /** The names of a class's fields. They equal a map's keys with the same names. */
  static Keys ofFields(String[] names) {
    return new Keys(of(names));
  }

  /** Keeps the array, so the caller must not change it. */
  public static Keys of(long[] numbers) {
    for (long number : numbers) {
      if (!Capture.isSafe(number)) {
        return new Keys(Arrays.stream(numbers).mapToObj(Long::toString).toArray(String[]::new));
      }
    }
    return new Keys(numbers);
  }

  /** Keeps the array, so the caller must not change it. */
  public static Keys of(String[] names) {
    for (String name : names) {
      if (!isWholeNumber(name)) {
        return new Keys(names);
      }
    }
    return of(Arrays.stream(names).mapToLong(Long::parseLong).toArray());
  }

  /** Whether the name is a number as Java prints it, with no more digits than a safe one has. */
  private static boolean isWholeNumber(String name) {
    int first = name.startsWith("-") ? 1 : 0;
    int digits = name.length() - first;
    if (digits == 0 || digits > MOST_DIGITS || name.charAt(first) == '0') {
      return name.equals("0");
    }
    for (int i = first; i < name.length(); i++) {
      if (name.charAt(i) < '0' || name.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  public int size() {
    return numbers != null ? numbers.length : requireNonNull(names).length;
  }

  public boolean areNumbers() {
    return numbers != null;
  }

  /** Call only if they {@link #areNumbers}. */
  public long number(int index) {
    return requireNonNull(numbers)[index];
  }

  public String name(int index) {
    return numbers != null ? Long.toString(numbers[index]) : requireNonNull(names)[index];
  }

  /**
   * For each of these keys, its index among the others, or -1 if they lack it. Repeated keys are
   * paired in their order.
   */
  public int[] indexesIn(Keys others) {
    int[] found = new int[size()];
    if (ascends && others.ascends && areNumbers() == others.areNumbers()) {
      for (int i = 0, other = 0; i < found.length; i++) {
        while (other < others.size() && compare(i, others, other) > 0) {
          other++;
        }
        found[i] = other < others.size() && compare(i, others, other) == 0 ? other++ : -1;
      }
    } else {
      boolean asNumbers = areNumbers() && others.areNumbers();
      Map<Object, Integer> indexes = new HashMap<>(2 * others.size());
      int[] nextSame = new int[others.size()];
      for (int other = others.size() - 1; other >= 0; other--) {
        nextSame[other] = requireNonNullElse(indexes.put(others.key(other, asNumbers), other), -1);
      }
      for (int i = 0; i < found.length; i++) {
        Object key = key(i, asNumbers);
        found[i] = indexes.getOrDefault(key, -1);
        if (found[i] >= 0) {
          indexes.put(key, nextSame[found[i]]);
        }
      }
    }
    return found;
  }

  private int compare(int index, Keys others, int other) {
    return areNumbers()
        ? Long.compare(number(index), others.number(other))
        : name(index).compareTo(others.name(other));
  }

  private Object key(int index, boolean asNumber) {
    return asNumber ? number(index) : name(index);
  }

  /** The keys at these indexes. */
  public Keys only(int[] indexes) {
    return areNumbers()
        ? of(Arrays.stream(indexes).mapToLong(this::number).toArray())
        : of(Arrays.stream(indexes).mapToObj(this::name).toArray(String[]::new));
  }

  boolean areFields() {
    return areFields;
  }

  public boolean areDistinct() {
    return repeats() == 0;
  }

  /** How many are the same as an earlier one. */
  int repeats() {
    return ascends
        ? 0
        : size()
            - (int)
                IntStream.range(0, size()).mapToObj(i -> key(i, areNumbers())).distinct().count();
  }

  /** Where the key {@code id} is, or -1. */
  int indexOfId() {
    return indexOfId;
  }

  long hash() {
    return hash;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Keys that
            && hash == that.hash
            && Arrays.equals(numbers, that.numbers)
            && Arrays.equals(names, that.names));
  }

  @Override
  public int hashCode() {
    return Long.hashCode(hash);
  }
}
