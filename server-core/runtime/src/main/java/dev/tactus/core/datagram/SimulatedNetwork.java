package dev.tactus.core.datagram;

import dev.tactus.api.Connection;

/** Delays and loses packets, for development and tests. It is called on each channel's thread. */
public interface SimulatedNetwork {
  /**
   * Runs the brief task of a packet's arrival, at either end: on any thread, at any time, or never.
   */
  void carry(Connection client, Runnable arrival);
}
