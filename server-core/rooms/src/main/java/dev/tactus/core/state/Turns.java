package dev.tactus.core.state;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Ranks the changes that wait for one client. A change's priority grows by its weight for as long
 * as it waits. What has used the budget of some rounds goes last for twice as many, so it gets half
 * of the bytes at most. The changes that are far larger than the others share one such half.
 */
final class Turns {
  /** One place in this many goes to the longest wait, so no weight can keep a change back. */
  private static final int TURN_OF_OLDEST = 8;

  /** A change is large if it has over this many times the median size. */
  private static final int LARGE = 4;

  private static final int UNRANKED = Integer.MAX_VALUE;
  private static final Comparator<Turn> OLDEST = Comparator.comparingLong(one -> one.number);
  private static final Comparator<Turn> URGENT =
      Comparator.<Turn>comparingDouble(one -> -one.priority).thenComparing(OLDEST);

  /** The wait of one entity, or of one list's order. */
  static final class Turn {
    /** Rises with the time when it began to wait. */
    private final long number;

    private LongSupplier measure;
    private long size;
    private double priority;
    private double lastUntil;
    private int rank = UNRANKED;
    private boolean isTaken;
    private boolean isSent;

    private Turn(long number, LongSupplier measure) {
      this.number = number;
      this.measure = measure;
      this.size = measure.getAsLong();
    }

    boolean isAmongFirst(int count) {
      return rank < count;
    }
  }

  private final List<Turn> waiting = new ArrayList<>();
  private final Queue<Turn> byAge = new PriorityQueue<>(OLDEST);
  private final Queue<Turn> byPriority = new PriorityQueue<>(URGENT);
  private final Queue<Turn> last = new ArrayDeque<>();
  private long round;
  private long medianSize = Integer.MAX_VALUE;
  private double largeLastUntil;
  private int ranked;
  private long numbered;
  private long sent;

  /** Call before adding all that waits now. */
  void begin(long now) {
    waiting.clear();
    byAge.clear();
    byPriority.clear();
    last.clear();
    ranked = 0;
    round = now;
  }

  /** {@code known} is what this returned for the same thing the last time. */
  Turn add(@Nullable Turn known, double weight, LongSupplier measure) {
    Turn turn = known != null && !known.isSent ? known : new Turn(numbered++, measure);
    turn.lastUntil = known == null ? 0 : known.lastUntil;
    turn.measure = measure;
    turn.priority += weight;
    turn.rank = UNRANKED;
    turn.isTaken = false;
    waiting.add(turn);
    return turn;
  }

  int size() {
    return waiting.size();
  }

  void rankUpTo(int count) {
    if (ranked == 0 && byAge.isEmpty()) {
      byAge.addAll(waiting);
      byPriority.addAll(waiting);
      long[] sizes = waiting.stream().mapToLong(turn -> turn.size).sorted().toArray();
      medianSize = sizes[(sizes.length - 1) / 2];
    }
    while (ranked < count) {
      boolean isOldestsTurn = (sent + ranked + 1) % TURN_OF_OLDEST == 0;
      Turn next = (isOldestsTurn ? byAge : byPriority).poll();
      if (next == null) {
        last.remove().rank = ranked++;
      } else if (!next.isTaken) {
        next.isTaken = true;
        next.size = next.measure.getAsLong();
        if (round < next.lastUntil || (isLarge(next) && round < largeLastUntil)) {
          last.add(next);
        } else {
          next.rank = ranked++;
        }
      }
    }
  }

  /** The first {@code count} have been sent, for the budget of that many {@code rounds}. */
  void onSent(int count, double rounds) {
    long total = 0;
    for (Turn turn : waiting) {
      turn.isSent = count == size() || turn.rank < count;
      total += turn.isSent ? turn.size : 0;
      if (turn.rank == count && isLarge(turn) && round >= largeLastUntil) {
        // It may only fit at the head of a frame, and until then it holds up all behind it.
        turn.priority = Double.POSITIVE_INFINITY;
      }
    }
    double largePause = 0;
    for (Turn turn : waiting) {
      if (turn.isSent) {
        double pause = 2 * rounds * turn.size / total;
        turn.lastUntil = round + pause;
        largePause += isLarge(turn) ? pause : 0;
      }
    }
    largeLastUntil = Math.max(largeLastUntil, round + largePause);
    sent += count;
  }

  private boolean isLarge(Turn turn) {
    return turn.size > LARGE * medianSize;
  }
}
