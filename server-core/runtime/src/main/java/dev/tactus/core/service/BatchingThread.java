package dev.tactus.core.service;

/**
 * A thread that posts messages in bursts, such as a network thread. Waking a worker costs more than
 * posting a message, so workers are woken only at the end of a burst.
 */
public interface BatchingThread {
  /** Runs the task when the current burst ends. Repeated calls in one burst run it only once. */
  void afterBurst(Runnable task);
}
