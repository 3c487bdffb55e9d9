package dev.tactus.core.room;

import dev.tactus.api.Player;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.Presence;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Stops a recovered match's time until its players are back, so that they lose none of it. */
final class RecoveryHold {
  private static final Duration LONGEST = Duration.ofSeconds(10);

  /** A request needs a tick, and a held room gives it one tick in this many. */
  private static final int SLOWDOWN = 10;

  private final ServiceCell cell;
  private final Presence presence;
  private final StepScheduler scheduler;
  private final Set<Player> awaited = new HashSet<>(0);
  private volatile boolean isOn;
  private Runnable onEnd = () -> {};
  private long timer;
  private int ticksToSkip;

  RecoveryHold(ServiceCell cell, Presence presence, StepScheduler scheduler) {
    this.cell = cell;
    this.presence = presence;
    this.scheduler = scheduler;
  }

  /** {@code then} runs when the hold ends, which is at once if everyone is connected. */
  void begin(List<Player> players, Runnable then) {
    isOn = true;
    onEnd = then;
    awaited.addAll(players);
    scheduler.setHeld(true);
    timer = cell.timers().after(LONGEST, this::end);
    awaited.removeIf(presence::isConnected);
    if (awaited.isEmpty()) {
      end();
    }
  }

  /** Safe on any thread. */
  boolean isOn() {
    return isOn;
  }

  void onPresenceChanged(Player player) {
    if (isOn && presence.isConnected(player) && awaited.remove(player) && awaited.isEmpty()) {
      end();
    }
  }

  /** Call at each beat of a room that ticks. */
  boolean skipsTick(boolean hasRequests) {
    if (isOn && (ticksToSkip-- > 0 || !hasRequests)) {
      return true;
    }
    ticksToSkip = SLOWDOWN - 1;
    return false;
  }

  private void end() {
    isOn = false;
    cell.timers().cancel(timer);
    scheduler.setHeld(false);
    onEnd.run();
  }
}
