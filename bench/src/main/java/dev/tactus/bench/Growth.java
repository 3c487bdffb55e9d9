package dev.tactus.bench;

import dev.tactus.bench.rig.Results;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.util.function.ToDoubleFunction;

/** What some work costs at one size and at a tenth of it. */
record Growth<T>(Results<Pair<T>> pairs) {
  static final int FACTOR = 10;

  /**
   * The bound leaves room for noise. A perfectly linear cost reads 10x, so a bound of 10 would fail
   * every other run.
   */
  private static final double BOUND = 12;

  /** Does the work at this size. */
  interface Work<T> {
    T costAt(int size) throws IOException, InterruptedException;
  }

  record Pair<T>(T small, T large) {}

  /**
   * Measures the live heap that the work holds on a new node. {@code work} returns the size of the
   * whole heap. There is one round, smallest first, since a large round's leftovers can outweigh a
   * small one.
   */
  static Growth<Long> ofHeap(Server node, int size, Work<Long> work)
      throws IOException, InterruptedException {
    work.costAt(Math.max(1, size / FACTOR / FACTOR)); // Loads the classes.
    long empty = node.liveHeapBytes();
    return upTo(size, new Rounds(0, 1), each -> work.costAt(each) - empty);
  }

  /** The sizes take turns to go first, beginning with the small one. */
  static <T> Growth<T> upTo(int size, Rounds rounds, Work<T> work)
      throws IOException, InterruptedException {
    return new Growth<>(
        Results.of(
            rounds,
            round -> {
              if (round % 2 == 0) {
                return new Pair<>(work.costAt(size / FACTOR), work.costAt(size));
              }
              T large = work.costAt(size);
              return new Pair<>(work.costAt(size / FACTOR), large);
            }));
  }

  Samples atFullSize(ToDoubleFunction<T> cost) {
    return pairs.samples(pair -> cost.applyAsDouble(pair.large()));
  }

  /** A cost that is too small to tell from noise proves nothing, so it counts as a miss. */
  Figure figure(String what, ToDoubleFunction<T> cost) {
    Samples ratios =
        pairs.samples(
            pair -> {
              double small = cost.applyAsDouble(pair.small());
              double large = cost.applyAsDouble(pair.large());
              return small > 0 && large > 0 ? large / small : Double.POSITIVE_INFINITY;
            });
    return new Figure(what, ratios, "%.1fx").under(BOUND);
  }
}
