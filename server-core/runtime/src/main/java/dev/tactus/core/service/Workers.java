package dev.tactus.core.service;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;

/** Runs the turns of mailboxes. */
public abstract class Workers {
  Workers() {}

  abstract void schedule(Mailbox ready);

  /** Wakes a worker for a mailbox with a full turn of messages, before the burst has ended. */
  void hurry() {}

  /** Replaces the threads, whose thread-local values would keep an unloaded plugin in memory. */
  public void renewThreads() {}

  /** Why only a restart will get the node's services going again, if that is so. */
  public Optional<String> trouble() {
    return Optional.empty();
  }

  /** The mean time that a worker has been awake, since the start. */
  public abstract long meanBusyNanos();

  /** Blocks until services complete {@code outcome}, and returns whether they did so in time. */
  public abstract boolean await(Future<?> outcome, Duration limit);
}
