package dev.tactus.core.timer;

import java.util.Arrays;
import java.util.function.LongPredicate;

/** Ids in order of deadline and then of id, which can only be removed. Not thread-safe. */
final class SortedRun implements Comparable<SortedRun> {
  /**
   * A deadline and an id for each entry. The first entry is at the end, so the array can shrink.
   */
  private long[] entries;

  private int size;

  /** Moves all entries out of the heap. */
  SortedRun(DeadlineHeap heap) {
    size = heap.size();
    entries = new long[2 * size];
    for (int place = size - 1; place >= 0; place--) {
      entries[2 * place] = heap.firstDeadline();
      entries[2 * place + 1] = heap.firstId();
      heap.removeFirst();
    }
  }

  int size() {
    return size;
  }

  long firstDeadline() {
    return entries[2 * size - 2];
  }

  long firstId() {
    return entries[2 * size - 1];
  }

  void removeFirst() {
    size--;
    if (8 * size < entries.length) {
      entries = Arrays.copyOf(entries, 2 * size);
    }
  }

  /** Keeps only the ids that pass the test, and shrinks the array to fit. */
  void retain(LongPredicate isKept) {
    int kept = 0;
    for (int place = 0; place < size; place++) {
      if (isKept.test(entries[2 * place + 1])) {
        entries[2 * kept] = entries[2 * place];
        entries[2 * kept++ + 1] = entries[2 * place + 1];
      }
    }
    size = kept;
    entries = Arrays.copyOf(entries, 2 * size);
  }

  /** Compares the first entries, so neither run may be empty. */
  @Override
  public int compareTo(SortedRun other) {
    return compareFirstTo(other.firstDeadline(), other.firstId());
  }

  int compareFirstTo(long deadline, long id) {
    int order = Long.compare(firstDeadline(), deadline);
    return order != 0 ? order : Long.compare(firstId(), id);
  }
}
