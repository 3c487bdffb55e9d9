package dev.tactus.core.net.webtransport;

import dev.tactus.core.datagram.PacketChannel;
import dev.tactus.core.net.Origins;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The tickets that no client has presented yet, and who may present one. Safe on any thread. */
final class Tickets {
  private static final int SECRET_BYTES = 16;

  private final Map<String, PacketChannel> byPath = new ConcurrentHashMap<>();
  private final SecureRandom random = new SecureRandom();
  final Origins origins;

  Tickets(Origins origins) {
    this.origins = origins;
  }

  String issue(PacketChannel channel) {
    byte[] secret = new byte[SECRET_BYTES];
    random.nextBytes(secret);
    String ticket = HexFormat.of().formatHex(secret);
    byPath.put("/" + ticket, channel);
    channel.whenClosed(() -> byPath.remove("/" + ticket));
    return ticket;
  }

  /** Uses up the ticket that a request's path has. */
  @Nullable PacketChannel take(String path) {
    return byPath.remove(path);
  }
}
