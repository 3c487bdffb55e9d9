package dev.tactus.core.service;

import java.util.concurrent.Executor;

/**
 * Workers with no threads: each turn of a mailbox is a task, which a simulation runs when it likes.
 */
public abstract class SteppedWorkers extends Workers implements Executor {
  protected SteppedWorkers() {}

  @Override
  final void schedule(Mailbox mailbox) {
    execute(
        () -> {
          if (mailbox.runTurn()) {
            schedule(mailbox);
          }
        });
  }

  @Override
  public final long meanBusyNanos() {
    return 0;
  }
}
