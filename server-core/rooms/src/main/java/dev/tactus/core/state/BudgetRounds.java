package dev.tactus.core.state;

import dev.tactus.api.Timers;
import dev.tactus.core.match.Budget;
import java.time.Duration;

/**
 * Counts the rounds of a room's byte budget. One begins with each sync that changes a view. A timer
 * begins the others, since a tick that changes nothing isn't released, and a room may have no
 * ticks.
 */
final class BudgetRounds {
  private final Timers timers;
  private final Runnable onTimer;
  private long current;
  private long lastSync = -1;
  private boolean beganWithSync;
  private long timer;

  BudgetRounds(Timers timers, Runnable onTimer) {
    this.timers = timers;
    this.onTimer = onTimer;
  }

  long current() {
    return current;
  }

  void onViewChanged(long tick, Budget budget) {
    if (budget.ticks() > 0 && tick / budget.ticks() != lastSync) {
      lastSync = tick / budget.ticks();
      current++;
      beganWithSync = true;
      timers.cancel(timer);
      timer = 0;
    }
  }

  /** The timer falls between two syncs, so that it doesn't spend the round of one that is late. */
  void awaitNext(Budget budget) {
    if (timer == 0) {
      Duration round = budget.round();
      timer = timers.after(beganWithSync ? round.plus(round.dividedBy(2)) : round, this::begin);
    }
  }

  private void begin() {
    timer = 0;
    current++;
    beganWithSync = false;
    onTimer.run();
  }
}
