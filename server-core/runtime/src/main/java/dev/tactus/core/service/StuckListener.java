package dev.tactus.core.service;

import java.util.List;

/** A service that deals with a callback of its own that doesn't return. */
public interface StuckListener {
  /**
   * Called off the service's turn, while the callback runs or just after.
   *
   * @param abort tries to end that callback by force; it does nothing once that has returned
   */
  void onStuck(List<StackTraceElement> stack, Runnable abort);
}
