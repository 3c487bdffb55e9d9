package dev.tactus.core.timer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TimerQueueTest {
  private static final long MS = 1_000_000;

  /** A timer of the model, which is a list that is searched in full. */
  private record Due(long id, long at, long period) {}

  private final TimerQueue queue = new TimerQueue();
  private long lastFired;

  @Property(seed = "1", tries = 200)
  void behavesLikeASortedList(@ForAll long seed) {
    Random random = new Random(seed);
    TimerQueue timers = new TimerQueue();
    List<Due> model = new ArrayList<>();
    long now = 0;
    List<Long> ids = new ArrayList<>(List.of(0L, -1L));
    for (int step = 0; step < 400; step++) {
      int choice = random.nextInt(20);
      if (choice < 10) {
        int number = ids.size();
        long delay = (1 + random.nextInt(40)) * MS;
        long period = choice == 0 ? delay : 0;
        Runnable callback = () -> lastFired = ids.get(number);
        long id =
            period == 0
                ? timers.once(now + delay, callback)
                : timers.repeating(now, period, callback);
        assertThat(id).isGreaterThan(Collections.max(ids));
        ids.add(id);
        model.add(new Due(id, now + delay, period));
      } else if (choice < 19) {
        long id = ids.get(Math.max(0, ids.size() - 1 - random.nextInt(30)));
        assertThat(timers.cancel(id)).isEqualTo(model.removeIf(due -> due.id() == id));
      } else {
        now += random.nextInt(25) * MS;
        fireBoth(timers, model, now);
      }
    }
  }

  private void fireBoth(TimerQueue timers, List<Due> model, long now) {
    Comparator<Due> order = Comparator.comparingLong(Due::at).thenComparingLong(Due::id);
    for (model.sort(order); !model.isEmpty() && model.get(0).at() <= now; model.sort(order)) {
      Due due = model.remove(0);
      timers.pollDue(now).run();
      assertThat(lastFired).isEqualTo(due.id());
      if (due.period() > 0) {
        long next = due.at();
        while (next <= now) {
          next += due.period();
        }
        model.add(new Due(due.id(), next, due.period()));
      }
    }
    assertThat(timers.pollDue(now)).isNull();
    assertThat(timers.nextDeadline())
        .isEqualTo(model.isEmpty() ? TimerQueue.NEVER : model.get(0).at());
  }

  @Test
  void sweepingTheCancelledKeepsTheRestInOrder() {
    List<Long> fired = new ArrayList<>();
    for (long at = 1000; at > 0; at--) {
      long deadline = at;
      long id = queue.once(deadline, () -> fired.add(deadline));
      if (deadline % 250 != 0) {
        queue.cancel(id);
      }
    }
    Stream.generate(() -> queue.pollDue(1000)).takeWhile(Objects::nonNull).forEach(Runnable::run);
    assertThat(fired).containsExactly(250L, 500L, 750L, 1000L);
  }

  @Test
  void anIdFromBeforeTheTablesShrankCancelsNothing() {
    long[] old = LongStream.range(0, 5000).map(at -> queue.once(at, () -> {})).toArray();
    Arrays.stream(old).forEach(queue::cancel);
    long fresh = queue.once(7, () -> {});
    assertThat(Arrays.stream(old).filter(queue::cancel)).isEmpty();
    assertThat(queue.nextDeadline()).isEqualTo(7);
    assertThat(queue.cancel(fresh)).isTrue();
  }

  @Test
  void refusesAPeriodUnderAMillisecond() {
    assertThatThrownBy(() -> queue.repeating(0, MS - 1, () -> {})).hasMessageContaining("1 ms");
  }

  @Test
  void refusesATimerPastItsLimitUntilOneHasGone() {
    TimerQueue full = new TimerQueue();
    Runnable nothing = () -> {};
    for (int deadline = 0; deadline < 2_000_000; deadline++) {
      full.once(deadline, nothing);
    }

    assertThatThrownBy(() -> full.once(0, nothing)).hasMessageContaining("Over 2000000 timers");
    assertThat(full.pollDue(0)).isNotNull();
    assertThat(full.once(0, nothing)).isPositive();
  }
}
