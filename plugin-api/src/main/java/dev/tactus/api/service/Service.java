package dev.tactus.api.service;

/** A service. Its constructor takes a {@link ServiceContext} and registers its handlers there. */
public interface Service {
  /** The last callback: the service has exited, or is being stopped. It may still send. */
  default void onStop() {}

  /** As {@link #onStop()}, with the reason. If a service overrides this, only this is called. */
  default void onStop(StopReason reason) {
    onStop();
  }
}
