package dev.tactus.bench.lossy;

import java.util.Locale;

/** How a player gets state. Each transport has a node of its own. */
public enum Transport {
  WEBSOCKET("WebSocket", 0),
  UDP("UDP", 1),
  WEBTRANSPORT("WebTransport", 2);

  /** The port of each node's WebSocket listener. */
  public static final int WEB_PORT = 15889;

  private final String title;
  private final int node;

  Transport(String title, int node) {
    this.node = node;
    this.title = title;
  }

  /** Its node's number on the {@link LossyNetwork}. */
  public int host() {
    return LossyNetwork.FIRST_SERVER + node;
  }

  /** Its name in a request for a ticket. */
  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return title;
  }
}
