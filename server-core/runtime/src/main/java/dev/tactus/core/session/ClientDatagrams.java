package dev.tactus.core.session;

import dev.tactus.api.TactusException;
import dev.tactus.core.datagram.DatagramChannel;
import dev.tactus.core.datagram.Drops.Reason;
import dev.tactus.core.timer.RateLimit;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The datagram channel of one connection's session, from its ticket to its end. Safe on any thread.
 */
final class ClientDatagrams implements DatagramChannel.Handler {
  private final Gateway gateway;
  private final ClientConnection client;
  private final Session session;
  private final DatagramChannel channel;

  /** It belongs to the channel's thread. */
  private final RateLimit inputRate;

  private volatile boolean isFlowing;
  private volatile boolean isClosed;

  ClientDatagrams(Gateway gateway, ClientConnection client, Session session, String transport) {
    if (!gateway.datagrams.transportsFor(client.connection).contains(transport)) {
      throw new TactusException(
          404, "no_datagrams", "That transport is not one of those in the login's reply.");
    }
    this.gateway = gateway;
    this.client = client;
    this.session = session;
    this.inputRate = new RateLimit(gateway.conf.limits().messagesPerSecond());
    this.channel = gateway.datagrams.open(transport, client.connection, this);
  }

  Object ticket() {
    return channel.ticket();
  }

  boolean isFlowing() {
    return isFlowing;
  }

  void send(byte[] message) {
    channel.send(message);
  }

  /** Sends a transient push, unless it would need fragments. Returns whether it has. */
  boolean trySendPush(byte[] envelope) {
    if (envelope.length >= DatagramChannel.PACKET_MESSAGE_BYTES) {
      return false;
    }
    channel.send(
        ByteBuffer.allocate(1 + envelope.length)
            .put(Protocol.TRANSIENT_PUSH)
            .put(envelope)
            .array());
    return true;
  }

  void close() {
    isClosed = true;
    channel.close();
  }

  @Override
  public @Nullable Reason onMessage(byte[] message) {
    if (!BinaryMessages.isFromClient(message)) {
      return Reason.MALFORMED;
    }
    // Acknowledgements come as often as states do, so only the channel's own limit holds for them.
    if (message[0] != Protocol.ACKNOWLEDGEMENT && !inputRate.tryTake(gateway.clock.nanos())) {
      return Reason.OVER_RATE;
    }
    try {
      if (!isClosed) {
        BinaryMessages.deliver(message, client, session, gateway.rooms);
      }
      return null;
    } catch (IOException malformed) {
      return Reason.MALFORMED;
    }
  }

  @Override
  public void onFlowing(boolean flowing) {
    isFlowing = flowing;
    if (!isClosed) {
      gateway.sessions.onChanged(session.player);
    }
  }

  @Override
  public void onRoundTrip(int millis) {
    if (!isClosed && session.noteRoundTrip(millis)) {
      gateway.sessions.onChanged(session.player);
    }
  }
}
