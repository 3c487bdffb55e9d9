package dev.tactus.client;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tactus.packets.Srtp;
import dev.tactus.packets.SrtpReceiver;
import dev.tactus.packets.SrtpSender;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.Base64;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Packets over UDP, protected by SRTP. The socket isn't connected, since that would tie it to the
 * address that this machine has now.
 */
final class UdpPath implements DatagramPath {
  /** More datagrams than this that wait for the loop are dropped. */
  static final int MAX_WAITING = 256;

  private record Ticket(
      @Nullable String host,
      int port,
      int ssrc,
      @JsonProperty("client_key") String clientKey,
      @JsonProperty("server_key") String serverKey) {}

  private final Loop loop;
  private final Events events;
  private final InetSocketAddress server;
  private final SrtpSender sender;
  private final SrtpReceiver receiver;
  private final DatagramChannel socket;
  private final Semaphore places = new Semaphore(MAX_WAITING);
  private final byte[] outgoing = new byte[Srtp.MAX_DATAGRAM_BYTES];

  /** {@code host} is that of the connection, for a ticket that names none. */
  UdpPath(Data reply, String host, Loop loop, Events events) throws IOException {
    Ticket ticket = reply.as(Ticket.class);
    this.loop = loop;
    this.events = events;
    this.server =
        new InetSocketAddress(
            InetAddress.getByName(requireNonNullElse(ticket.host(), host)), ticket.port());
    this.sender = new SrtpSender(Base64.getDecoder().decode(ticket.clientKey()), ticket.ssrc());
    this.receiver = new SrtpReceiver(Base64.getDecoder().decode(ticket.serverKey()));
    this.socket = SharedThreads.Udp.READER.open(this::onDatagram);
  }

  /** Runs on the reader's thread. */
  void onDatagram(byte[] datagram) {
    if (places.tryAcquire()) {
      loop.execute(
          () -> {
            places.release();
            receive(datagram);
          });
    }
  }

  private void receive(byte[] datagram) {
    if (!socket.isOpen() || !receiver.unprotect(datagram, datagram.length).isAccepted()) {
      return;
    }
    ByteBuffer payload = SrtpReceiver.payload(datagram, datagram.length);
    if (Srtp.payloadType(datagram) == Srtp.PACKET) {
      events.onPacket(payload);
    } else if (Srtp.payloadType(datagram) == Srtp.CHALLENGE) {
      byte[] challenge = new byte[payload.remaining()];
      payload.get(challenge);
      send(Srtp.RESPONSE, challenge, challenge.length);
      events.onAddressProved();
    }
  }

  @Override
  public void send(byte[] packet, int length) {
    send(Srtp.PACKET, packet, length);
  }

  private void send(int payloadType, byte[] payload, int length) {
    int sealed = sender.protect(payloadType, payload, length, outgoing);
    try {
      socket.send(ByteBuffer.wrap(outgoing, 0, sealed), server);
    } catch (IOException | UnsupportedAddressTypeException ignored) {
      // With no route, as between two networks, this is a loss like any other.
    }
  }

  @Override
  public void close() {
    SharedThreads.Udp.READER.close(socket);
  }
}
