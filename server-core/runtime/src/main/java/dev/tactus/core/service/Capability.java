package dev.tactus.core.service;

/** What a node makes known to the others. */
public enum Capability {
  NAME(false),
  TOPIC(false),
  PLAYER_EVENT(false),
  ROUTE(true),
  HTTP_ROUTE(true),
  LOGIN_GATE(true),
  KIND(true),
  BOOT_SERVICES(false),
  KEYED_SERVICE(true);

  /**
   * Whether it is unavailable (503) rather than unknown (404) just after its last node has gone.
   */
  public final boolean isAwaited;

  Capability(boolean isAwaited) {
    this.isAwaited = isAwaited;
  }
}
