package dev.tactus.core.timer;

import java.util.Arrays;
import java.util.function.LongPredicate;

/**
 * A min-heap of ids, ordered by deadline and then by id. Not thread-safe.
 *
 * <p>It holds only numbers, and each entry's four children are adjacent. So each level costs one
 * cache miss, and the GC has nothing to trace.
 */
final class DeadlineHeap {
  private static final int CHILDREN = 4;
  private static final int LEAST_LENGTH = 8;

  /** A deadline and an id for each entry. */
  private long[] entries = new long[LEAST_LENGTH];

  private int size;

  int size() {
    return size;
  }

  long firstDeadline() {
    return deadline(0);
  }

  long firstId() {
    return id(0);
  }

  void add(long deadline, long id) {
    if (2 * size == entries.length) {
      entries = Arrays.copyOf(entries, 2 * entries.length);
    }
    int place = size++;
    while (place > 0 && !precedes((place - 1) / CHILDREN, deadline, id)) {
      int parent = (place - 1) / CHILDREN;
      put(place, deadline(parent), id(parent));
      place = parent;
    }
    put(place, deadline, id);
  }

  void removeFirst() {
    size--;
    long deadline = deadline(size);
    long id = id(size);
    int place = 0;
    for (int child = leastChild(0); child < size && precedes(child, deadline, id); ) {
      put(place, deadline(child), id(child));
      place = child;
      child = leastChild(place);
    }
    put(place, deadline, id);
    if (entries.length > LEAST_LENGTH && 16 * size < entries.length) {
      entries = Arrays.copyOf(entries, entries.length / 2);
    }
  }

  /** Keeps only the ids that pass the test, and shrinks the array to fit. */
  void retain(LongPredicate isKept) {
    long[] old = entries;
    int oldSize = size;
    entries = new long[LEAST_LENGTH];
    size = 0;
    for (int place = 0; place < oldSize; place++) {
      if (isKept.test(old[2 * place + 1])) {
        add(old[2 * place], old[2 * place + 1]);
      }
    }
  }

  /** Returns an index past the end if the entry has no child. */
  private int leastChild(int parent) {
    int first = CHILDREN * parent + 1;
    int least = first;
    for (int child = first + 1; child < Math.min(size, first + CHILDREN); child++) {
      if (precedes(child, deadline(least), id(least))) {
        least = child;
      }
    }
    return least;
  }

  private boolean precedes(int place, long deadline, long id) {
    return deadline(place) < deadline || (deadline(place) == deadline && id(place) < id);
  }

  private long deadline(int place) {
    return entries[2 * place];
  }

  private long id(int place) {
    return entries[2 * place + 1];
  }

  private void put(int place, long deadline, long id) {
    entries[2 * place] = deadline;
    entries[2 * place + 1] = id;
  }
}
