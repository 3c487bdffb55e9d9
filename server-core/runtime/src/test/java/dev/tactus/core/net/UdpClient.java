package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.packets.PacketLink;
import dev.tactus.packets.PacketWriter;
import dev.tactus.packets.Packets;
import dev.tactus.packets.Srtp;
import dev.tactus.packets.SrtpReceiver;
import dev.tactus.packets.SrtpSender;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;

/** The client's side of one UDP ticket. A test chooses the socket for each step. */
final class UdpClient {
  @SuppressWarnings("ArrayRecordComponent")
  record Received(byte[] payload, InetAddress from) {}

  private final SrtpSender sender;
  private final SrtpReceiver receiver;
  private final PacketLink link = new PacketLink(PacketLink.Side.CLIENT);
  private final PacketWriter writer = new PacketWriter(link, this::onPacket);
  private final InetAddress host;
  private final int port;
  private byte[] written;

  UdpClient(Map<?, ?> ticket, InetAddress host) {
    Base64.Decoder base64 = Base64.getDecoder();
    this.sender =
        new SrtpSender(base64.decode((String) ticket.get("client_key")), (int) ticket.get("ssrc"));
    this.receiver = new SrtpReceiver(base64.decode((String) ticket.get("server_key")));
    this.host = host;
    this.port = (int) ticket.get("port");
  }

  private void onPacket(byte[] packet, int length) {
    written = protect(Srtp.PACKET, Arrays.copyOf(packet, length));
  }

  byte[] protect(int type, byte[] payload) {
    byte[] datagram = new byte[payload.length + Srtp.OVERHEAD_BYTES];
    sender.protect(type, payload, payload.length, datagram);
    return datagram;
  }

  /** The datagram of a packet. Without messages it is a ping. */
  byte[] packet(byte[]... messages) {
    Arrays.stream(messages).forEach(message -> writer.add(message, 0));
    writer.send(0);
    return written;
  }

  void send(DatagramSocket socket, byte[] datagram) throws IOException {
    socket.send(new DatagramPacket(datagram, datagram.length, host, port));
  }

  Received receive(DatagramSocket socket, int type) throws IOException {
    DatagramPacket datagram = new DatagramPacket(new byte[2048], 2048);
    socket.receive(datagram);
    byte[] bytes = datagram.getData();
    assertThat(receiver.unprotect(bytes, datagram.getLength()).isAccepted()).isTrue();
    assertThat(Srtp.payloadType(bytes)).isEqualTo(type);
    return new Received(
        Arrays.copyOfRange(bytes, Srtp.HEADER_BYTES, datagram.getLength() - Srtp.TAG_BYTES),
        datagram.getAddress());
  }

  /** The first message of the next packet, or null if it has none. */
  byte[] receiveMessage(DatagramSocket socket) throws IOException {
    ByteBuffer packet = ByteBuffer.wrap(receive(socket, Srtp.PACKET).payload());
    assertThat(link.read(packet, 0)).isPositive();
    return packet.hasRemaining() ? Packets.nextMessage(packet) : null;
  }

  /** Pings from an address that is not yet proved, and returns the challenge. */
  Received beChallenged(DatagramSocket socket) throws IOException {
    send(socket, packet());
    return receive(socket, Srtp.CHALLENGE);
  }

  void respond(DatagramSocket socket, Received challenge) throws IOException {
    send(socket, protect(Srtp.RESPONSE, challenge.payload()));
  }

  /** Once this returns, the server has dealt with all that this socket sent before. */
  void ping(DatagramSocket socket) throws IOException {
    send(socket, packet());
    assertThat(receiveMessage(socket)).isNull();
  }

  void open(DatagramSocket socket) throws IOException {
    respond(socket, beChallenged(socket));
    ping(socket);
    ping(socket);
  }
}
