package dev.tactus.core.service;

/** What a service makes known to the other nodes. */
public enum Capability {
  NAME(false),
  TOPIC(false),
  ROUTE(true),
  HTTP_ROUTE(true),
  LOGIN_GATE(true),
  KIND(true);

  /** Whether, just after its node has gone, it is unavailable (503) rather than unknown (404). */
  public final boolean isMissed;

  Capability(boolean isMissed) {
    this.isMissed = isMissed;
  }
}
