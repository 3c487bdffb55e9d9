package dev.tactus.core.session;

import org.jspecify.annotations.Nullable;

/**
 * Answers one connection's pings, on its own thread, so that a busy node doesn't look dead. A ping
 * may acknowledge pushes; one that echoes the last pong's time measures the round trip.
 */
final class PingHandler {
  /** Less of a change isn't worth an input to the player's rooms. */
  private static final int NOTABLE_MILLIS = 5;

  record Ping(@Nullable Long seq, @Nullable Long echo) {}

  record Pong(long time) {}

  private long pongTime = -1;
  private long pongNanos;

  Pong answer(Ping ping, ClientConnection peer, Gateway gateway) {
    long now = gateway.clock.nanos();
    Session session = peer.session;
    if (session != null && ping.seq() != null) {
      session.acknowledge(peer, ping.seq());
    }
    if (session != null && ping.echo() != null && ping.echo() == pongTime) {
      int millis = (int) Math.min(Integer.MAX_VALUE, Math.max(1, (now - pongNanos) / 1_000_000));
      if (session.roundTripMillis() == 0
          || Math.abs(millis - session.roundTripMillis()) >= NOTABLE_MILLIS) {
        session.setRoundTrip(millis);
        gateway.sessions.onChanged(session.player);
      }
    }
    pongTime = gateway.clock.now().toEpochMilli();
    pongNanos = now;
    return new Pong(pongTime);
  }
}
