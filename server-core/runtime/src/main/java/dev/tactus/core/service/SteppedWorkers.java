package dev.tactus.core.service;

import java.util.concurrent.Executor;

/** Workers without threads. Each turn is a task, and a simulation chooses when to run it. */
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
