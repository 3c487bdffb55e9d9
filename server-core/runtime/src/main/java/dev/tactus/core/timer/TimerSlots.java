package dev.tactus.core.timer;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Callbacks by id. An id is a serial number in the high bits and a slot index in the low bits, so
 * ids increase, never repeat, and are found without hashing. Not thread-safe.
 */
final class TimerSlots {
  private static final int SLOT_BITS = 22;
  private static final int LEAST_LENGTH = 2;
  private static final int LONGEST_KEPT_EMPTY = 1024;

  /** The id in each slot. A free slot holds the negated index of the next free slot. */
  private long[] ids = new long[LEAST_LENGTH];

  private @Nullable Runnable[] callbacks = new Runnable[LEAST_LENGTH];
  private int everUsed;
  private int firstFree;
  private int size;
  private long serial;

  int size() {
    return size;
  }

  /** There must be fewer than 2^22 already. */
  long add(Runnable callback) {
    int slot = firstFree;
    if (slot == ids.length) {
      resize(2 * slot);
    }
    firstFree = slot == everUsed ? ++everUsed : (int) -ids[slot];
    ids[slot] = ++serial << SLOT_BITS | slot;
    callbacks[slot] = callback;
    size++;
    return ids[slot];
  }

  boolean has(long id) {
    return id > 0 && slotOf(id) < everUsed && ids[slotOf(id)] == id;
  }

  /** The id must be present, as it must for {@link #remove}. */
  Runnable get(long id) {
    return requireNonNull(callbacks[slotOf(id)]);
  }

  boolean anyMatch(Predicate<Runnable> test) {
    return Arrays.stream(callbacks).filter(Objects::nonNull).anyMatch(test);
  }

  void remove(long id) {
    int slot = slotOf(id);
    callbacks[slot] = null;
    ids[slot] = -firstFree;
    firstFree = slot;
    if (--size == 0 && ids.length > LONGEST_KEPT_EMPTY) {
      everUsed = 0;
      firstFree = 0;
      resize(LEAST_LENGTH);
    }
  }

  private void resize(int length) {
    ids = Arrays.copyOf(ids, length);
    callbacks = Arrays.copyOf(callbacks, length);
  }

  private static int slotOf(long id) {
    return (int) id & ((1 << SLOT_BITS) - 1);
  }
}
