package dev.tactus.client;

/** A listener's registration. */
public interface Subscription {
  /** Removes the listener. A call to it that has begun runs to its end. */
  void cancel();
}
