package dev.tactus.core.session;

import org.jspecify.annotations.Nullable;

/**
 * Answers one connection's pings on its network thread, so that a busy node doesn't look dead. A
 * ping may acknowledge pushes. If it echoes the last pong's time, it also measures the round trip.
 */
final class PingHandler {
  /** Smaller changes aren't reported, since each costs an input in the player's rooms. */
  private static final int NOTABLE_MILLIS = 5;

  record Ping(@Nullable Long seq, @Nullable Long echo) {}

  record Pong(long time) {}

  private long pongTime = -1;
  private long pongNanos;

  Pong answer(Ping ping, ClientConnection client, Gateway gateway) {
    long now = gateway.clock.nanos();
    Session session = client.session;
    if (session != null && ping.seq() != null) {
      session.acknowledge(client, ping.seq());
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
