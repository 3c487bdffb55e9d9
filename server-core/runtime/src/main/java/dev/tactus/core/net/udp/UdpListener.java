package dev.tactus.core.net.udp;

import dev.tactus.core.datagram.DatagramListener;
import dev.tactus.core.datagram.Drops;
import dev.tactus.core.datagram.PacketChannel;
import dev.tactus.packets.Srtp;
import dev.tactus.packets.SrtpSender;
import io.netty.channel.ChannelHandler;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The tickets and channels of one UDP listener, by SSRC. Safe on any thread. */
public final class UdpListener implements DatagramListener {
  private final Map<Integer, UdpPath> paths = new ConcurrentHashMap<>();
  private final SecureRandom random = new SecureRandom();
  private final Drops drops;

  public UdpListener(Drops drops) {
    this.drops = drops;
    // Loading the ciphers takes too long to be left to a network thread.
    SrtpSender unused = new SrtpSender(newKey(), 0);
  }

  /** Makes the handler for one of the listener's sockets. */
  public ChannelHandler newHandler() {
    return new UdpSocket(paths, drops);
  }

  @Override
  public Map<String, Object> issueTicket(PacketChannel channel) {
    byte[] clientKey = newKey();
    byte[] serverKey = newKey();
    while (true) {
      int ssrc = random.nextInt(1, Integer.MAX_VALUE);
      UdpPath path = new UdpPath(channel, ssrc, clientKey, serverKey, random, drops);
      if (paths.putIfAbsent(ssrc, path) == null) {
        channel.whenClosed(() -> paths.remove(ssrc));
        Base64.Encoder base64 = Base64.getEncoder();
        return Map.of(
            "ssrc", ssrc,
            "client_key", base64.encodeToString(clientKey),
            "server_key", base64.encodeToString(serverKey));
      }
    }
  }

  private byte[] newKey() {
    byte[] key = new byte[Srtp.MASTER_BYTES];
    random.nextBytes(key);
    return key;
  }
}
