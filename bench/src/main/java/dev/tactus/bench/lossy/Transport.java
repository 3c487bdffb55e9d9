package dev.tactus.bench.lossy;

import java.util.Locale;

/** How a player gets state. Each transport has a node of its own. */
public enum Transport {
  WEBSOCKET("WebSocket"),
  UDP("UDP"),
  WEBTRANSPORT("WebTransport");

  /** The port of each node's WebSocket listener. */
  public static final int WEB_PORT = 15889;

  private final String title;

  Transport(String title) {
    this.title = title;
  }

  /** Its node's number on the {@link LossyNetwork}. */
  public int host() {
    return LossyNetwork.FIRST_SERVER + ordinal();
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
