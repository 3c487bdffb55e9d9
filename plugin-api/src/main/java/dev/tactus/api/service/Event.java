package dev.tactus.api.service;

import dev.tactus.api.Connection;
import java.time.Duration;

/** Something that happened on the node. Only the node raises these; nothing on the wire can. */
public sealed interface Event {
  /** Every boot service has started, and the listeners are open. */
  record Ready() implements Event {}

  /** A tick took longer than {@code quota_per_tick}. */
  record TickOverQuota(long cycle, Duration duration) implements Event {}

  /** A client's connection has closed. */
  record ConnectionClosed(Connection connection) implements Event {}
}
