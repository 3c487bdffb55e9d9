package dev.tactus.core.service;

/** The kinds of thing that a node advertises to the others. */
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
   * Whether requests get 503 (unavailable) instead of 404 (unknown) just after the last node that
   * offered it has gone.
   */
  public final boolean isAwaited;

  Capability(boolean isAwaited) {
    this.isAwaited = isAwaited;
  }
}
