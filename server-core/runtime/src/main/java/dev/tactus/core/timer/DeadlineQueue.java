package dev.tactus.core.timer;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.PriorityQueue;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A priority queue of ids, ordered by deadline and then by id. Not thread-safe.
 *
 * <p>New entries go to a heap. When that is full it becomes a sorted run, and the runs are merged
 * as they are read. One heap for a million entries would miss the processor's cache at each level.
 */
final class DeadlineQueue {
  static final int RUN_LENGTH = 4096;

  private final DeadlineHeap heap = new DeadlineHeap();

  /** Null until the heap first fills. No run in it is empty. */
  private @Nullable PriorityQueue<SortedRun> runs;

  private int size;

  int size() {
    return size;
  }

  long firstDeadline() {
    SortedRun run = runBeforeHeap();
    return run == null ? heap.firstDeadline() : run.firstDeadline();
  }

  long firstId() {
    SortedRun run = runBeforeHeap();
    return run == null ? heap.firstId() : run.firstId();
  }

  void add(long deadline, long id) {
    if (heap.size() == RUN_LENGTH) {
      addRun(new SortedRun(heap));
    }
    heap.add(deadline, id);
    size++;
  }

  void removeFirst() {
    if (runBeforeHeap() == null) {
      heap.removeFirst();
    } else {
      SortedRun run = requireNonNull(runs).remove();
      run.removeFirst();
      addRun(run);
    }
    size--;
  }

  /** Keeps only the ids that pass the test. */
  void retain(LongPredicate isKept) {
    heap.retain(isKept);
    size = heap.size();
    List<SortedRun> old = runs == null ? List.of() : List.copyOf(runs);
    runs = null;
    for (SortedRun run : old) {
      run.retain(isKept);
      size += run.size();
      addRun(run);
    }
  }

  private void addRun(SortedRun run) {
    if (run.size() > 0) {
      if (runs == null) {
        runs = new PriorityQueue<>();
      }
      runs.add(run);
    }
  }

  /** The run that has the first entry, or null if the heap has it. */
  private @Nullable SortedRun runBeforeHeap() {
    SortedRun run = runs == null ? null : runs.peek();
    if (run == null || heap.size() == 0) {
      return run;
    }
    return run.compareFirstTo(heap.firstDeadline(), heap.firstId()) < 0 ? run : null;
  }
}
