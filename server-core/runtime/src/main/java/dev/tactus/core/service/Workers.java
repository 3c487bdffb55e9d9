package dev.tactus.core.service;

import java.time.Duration;
import java.util.concurrent.Future;

/** What runs the turns of mailboxes. */
public abstract class Workers {
  Workers() {}

  abstract void schedule(Mailbox ready);

  /** A mailbox has a whole turn's work, which should not wait for the end of its sender's burst. */
  void hurry() {}

  /** The mean time that a worker has been awake, since the start. */
  public abstract long meanBusyNanos();

  /** Waits for what services will bring about, and returns whether it happened in time. */
  public abstract boolean await(Future<?> outcome, Duration limit);
}
