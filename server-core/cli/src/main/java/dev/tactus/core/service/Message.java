package dev.tactus.core.service;

import dev.tactus.api.TactusException;

/** Something for a service to do on its turn. */
public interface Message {
  void deliver();

  /** Called instead of {@link #deliver}, on any thread, if the service is gone or overloaded. */
  default void reject(TactusException why) {}
}
