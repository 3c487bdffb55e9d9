package dev.tactus.core.net.udp;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.datagram.Drops;
import dev.tactus.core.datagram.Drops.Reason;
import dev.tactus.core.datagram.PacketChannel;
import dev.tactus.core.datagram.PacketPath;
import dev.tactus.packets.Packets;
import dev.tactus.packets.Srtp;
import dev.tactus.packets.SrtpReceiver;
import dev.tactus.packets.SrtpReceiver.Verdict;
import dev.tactus.packets.SrtpSender;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One client's keys and address. After a change of address its datagrams may come to another socket
 * and thread than the channel's own, so the keys are used under a lock.
 */
final class UdpPath implements PacketPath {
  /**
   * A challenge is no longer than the shortest packet, so an address never gets more than it sent.
   */
  private static final int CHALLENGE_BYTES = Packets.HEAD_BYTES;

  /** How many packets may be on their way from another thread to the channel's. */
  private static final int MAX_HANDED_OVER = 64;

  /** A client's address, and the socket from which it expects to hear. */
  private record Route(InetSocketAddress address, UdpSocket socket) {
    boolean is(InetSocketAddress from, UdpSocket at) {
      return socket == at && address.equals(from);
    }
  }

  private final PacketChannel channel;
  private final SrtpReceiver receiver;
  private final SrtpSender sender;
  private final SecureRandom random;
  private final Drops drops;
  private final byte[] challenge = new byte[CHALLENGE_BYTES];
  private final AtomicInteger handedOver = new AtomicInteger();
  private @Nullable Route challenged;
  private volatile @Nullable Route proved;
  private volatile @Nullable UdpSocket home;

  UdpPath(
      PacketChannel channel,
      int ssrc,
      byte[] clientKey,
      byte[] serverKey,
      SecureRandom random,
      Drops drops) {
    this.channel = channel;
    this.receiver = new SrtpReceiver(clientKey);
    this.sender = new SrtpSender(serverKey, ssrc);
    this.random = random;
    this.drops = drops;
  }

  /** Runs on the thread of the socket that read the datagram. */
  void onDatagram(byte[] datagram, int length, InetSocketAddress from, UdpSocket socket) {
    if (!admit(datagram, length, from, socket)) {
      return;
    }
    ByteBuffer packet = SrtpReceiver.payload(datagram, length);
    if (home().isOnThread()) {
      channel.receive(packet);
    } else if (handedOver.get() < MAX_HANDED_OVER) {
      handedOver.incrementAndGet();
      ByteBuffer copy = ByteBuffer.allocate(packet.remaining()).put(packet).flip();
      execute(
          () -> {
            handedOver.decrementAndGet();
            channel.receive(copy);
          });
    } else {
      drops.count(Reason.OVER_RATE);
    }
  }

  /** Decrypts a datagram, and returns whether it has a packet for the channel. */
  private synchronized boolean admit(
      byte[] datagram, int length, InetSocketAddress from, UdpSocket socket) {
    Verdict verdict = receiver.unprotect(datagram, length);
    int type = Srtp.payloadType(datagram);
    if (!verdict.isAccepted()) {
      drops.count(verdict == Verdict.REPLAYED ? Reason.REPLAYED : Reason.FORGED);
    } else if (length < Srtp.OVERHEAD_BYTES + CHALLENGE_BYTES) {
      drops.count(Reason.TRUNCATED);
    } else if (type == Srtp.RESPONSE) {
      onResponse(SrtpReceiver.payload(datagram, length), from, socket);
    } else if (type != Srtp.PACKET) {
      drops.count(Reason.MALFORMED);
    } else {
      Route current = proved;
      boolean isElsewhere = current == null || !current.is(from, socket);
      if (current != null
          && isElsewhere
          && Packets.isOpening(SrtpReceiver.payload(datagram, length))) {
        drops.count(Reason.REPLAYED); // This is a second use of the ticket, and no move.
        return false;
      }
      // A packet that was overtaken may come from where the client no longer is.
      if (verdict == Verdict.NEWEST && isElsewhere) {
        challenge(from, socket);
      }
      return current != null;
    }
    return false;
  }

  private void challenge(InetSocketAddress from, UdpSocket socket) {
    if (challenged == null || !challenged.is(from, socket)) {
      challenged = new Route(from, socket);
      random.nextBytes(challenge);
    }
    if (socket.isWritable()) {
      socket.send(sender, Srtp.CHALLENGE, challenge, CHALLENGE_BYTES, from);
    }
  }

  private void onResponse(ByteBuffer response, InetSocketAddress from, UdpSocket socket) {
    if (challenged == null || !challenged.is(from, socket)) {
      return; // The challenge was sent twice, or the client has moved on.
    }
    if (!response.equals(ByteBuffer.wrap(challenge))) {
      drops.count(Reason.FORGED);
      return;
    }
    Route before = proved;
    proved = challenged;
    challenged = null;
    if (before == null) {
      home = socket;
      channel.open(this); // A channel that has closed meanwhile ignores its packets.
    } else if (!before.address.getAddress().equals(from.getAddress())) {
      execute(channel::onNewRoute);
    }
  }

  private UdpSocket home() {
    return requireNonNull(home);
  }

  @Override
  public void execute(Runnable task) {
    home().execute(task);
  }

  @Override
  public boolean isWritable() {
    return requireNonNull(proved).socket.isWritable();
  }

  @Override
  public synchronized void send(byte[] packet, int length) {
    Route route = requireNonNull(proved);
    route.socket.send(sender, Srtp.PACKET, packet, length, route.address);
  }

  @Override
  public void close() {}
}
