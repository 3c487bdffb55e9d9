package dev.tactus.core.service;

/**
 * A thread that posts messages in bursts, such as a network thread. Waking a worker costs more than
 * a message does, so it has one woken when a burst is over.
 */
public interface BatchingThread {
  /** Runs the task after the work in hand, once however often it is asked for until then. */
  void afterBurst(Runnable task);
}
