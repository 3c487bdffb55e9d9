package dev.tactus.core.service;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** A simulation's workers, on which one service gets nowhere while the clock moves on. */
public final class StuckService extends Workers {
  private final Simulation simulation;
  private final String name;
  private final CompletableFuture<?> release;

  public StuckService(Simulation simulation, String name, CompletableFuture<?> release) {
    this.simulation = simulation;
    this.name = name;
    this.release = release;
  }

  @Override
  void schedule(Mailbox ready) {
    if (ready.label().endsWith(" " + name)) {
      release.thenRun(() -> simulation.schedule(ready));
    } else {
      simulation.schedule(ready);
    }
  }

  @Override
  public long meanBusyNanos() {
    return simulation.meanBusyNanos();
  }

  @Override
  public boolean await(Future<?> outcome, Duration limit) {
    return simulation.await(outcome, limit);
  }
}
