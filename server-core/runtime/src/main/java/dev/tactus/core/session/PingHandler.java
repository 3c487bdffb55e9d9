package dev.tactus.core.session;

import org.jspecify.annotations.Nullable;

/**
 * Answers one connection's pings on its network thread, so that a busy node doesn't look dead. A
 * ping may acknowledge pushes. If it echoes the last pong's time, it also measures the round trip.
 */
final class PingHandler {

  record Ping(@Nullable Long seq, @Nullable Long echo) {}

  record Pong(long time) {}

  private long pongTime = -1;
  private long pongNanos;

  /** The last push before a pong, for a client that doesn't say what it has seen. Else 0. */
  private long seqAtPong;

  /** A client that goes on after a pong is taken to have the pushes before it. */
  void onFrame(ClientConnection client, Gateway gateway) {
    if (seqAtPong != 0) {
      gateway.lifecycle.results.onReceived(client, seqAtPong);
      seqAtPong = 0;
    }
  }

  Pong answer(Ping ping, boolean wantsPong, ClientConnection client, Gateway gateway) {
    long now = gateway.clock.nanos();
    Session session = client.session;
    if (session != null && ping.seq() != null) {
      session.acknowledge(client, ping.seq());
      gateway.lifecycle.results.onReceived(client, ping.seq());
    } else if (session != null && wantsPong) {
      seqAtPong = session.lastSeq();
    }
    // Datagrams measure the round trip better, since a ping may have waited for a lost packet.
    if (session != null
        && ping.echo() != null
        && ping.echo() == pongTime
        && !session.takesDatagrams()) {
      int millis = (int) Math.min(Integer.MAX_VALUE, (now - pongNanos) / 1_000_000);
      if (session.noteRoundTrip(millis)) {
        gateway.sessions.onChanged(session.player);
      }
    }
    pongTime = gateway.clock.now().toEpochMilli();
    pongNanos = now;
    return new Pong(pongTime);
  }
}
