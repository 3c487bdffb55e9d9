package dev.tactus.bench.lossy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.ClientChannel;
import dev.tactus.packets.Srtp;
import dev.tactus.packets.SrtpReceiver;
import dev.tactus.packets.SrtpSender;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.DatagramPacket;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Packets in UDP, protected as SRTP. */
final class UdpPath extends DatagramPath {
  private final SrtpSender encryption;
  private final SrtpReceiver decryption;
  private @Nullable Channel socket;

  UdpPath(JsonNode ticket) {
    encryption = new SrtpSender(key(ticket, "client_key"), ticket.required("ssrc").asInt());
    decryption = new SrtpReceiver(key(ticket, "server_key"));
  }

  private static byte[] key(JsonNode ticket, String name) {
    return Base64.getDecoder().decode(ticket.required(name).asText());
  }

  @Override
  void connect(EventLoop loop, InetSocketAddress server, ClientChannel channel) {
    openSocket(
        loop,
        reading(DatagramPacket.class, in -> read(ByteBufUtil.getBytes(in.content()), channel)),
        bound -> {
          socket = bound;
          then(bound.connect(server), none -> channel.ping());
        });
  }

  private void read(byte[] datagram, ClientChannel channel) {
    SrtpReceiver.Verdict verdict = decryption.unprotect(datagram, datagram.length);
    if (!verdict.isAccepted()) {
      throw new IllegalArgumentException("the node sent a datagram that is " + verdict);
    }
    if (Srtp.payloadType(datagram) == Srtp.CHALLENGE) {
      byte[] challenge =
          Arrays.copyOfRange(datagram, Srtp.HEADER_BYTES, datagram.length - Srtp.TAG_BYTES);
      send(Srtp.RESPONSE, challenge, challenge.length);
    } else {
      channel.receive(SrtpReceiver.payload(datagram, datagram.length));
    }
  }

  @Override
  public void send(byte[] packet, int length) {
    send(Srtp.PACKET, packet, length);
  }

  private void send(int payloadType, byte[] payload, int length) {
    byte[] datagram = new byte[length + Srtp.OVERHEAD_BYTES];
    encryption.protect(payloadType, payload, length, datagram);
    requireNonNull(socket).writeAndFlush(Unpooled.wrappedBuffer(datagram));
  }
}
