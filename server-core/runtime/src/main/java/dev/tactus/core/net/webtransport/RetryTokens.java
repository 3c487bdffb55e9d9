package dev.tactus.core.net.webtransport;

import dev.tactus.core.datagram.Drops;
import dev.tactus.core.datagram.Drops.Reason;
import dev.tactus.core.timer.Scheduler;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.quic.QuicTokenHandler;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import javax.crypto.KeyGenerator;
import javax.crypto.Mac;

/**
 * Has a client prove its address before it gets a connection, as in section 8.1.2 of RFC 9000. A
 * token has a MAC, its expiry, and the connection id that the client chose first. It is for one
 * socket, and that socket's thread.
 */
final class RetryTokens implements QuicTokenHandler {
  static final Duration LIFETIME = Duration.ofSeconds(10);

  private static final String ALGORITHM = "HmacSHA256";
  private static final int MAC_BYTES = 32;
  private static final int HEAD_BYTES = MAC_BYTES + Long.BYTES;
  private static final int MAX_ID_BYTES = 20;
  private static final int INVALID = -1;

  private final Scheduler clock;
  private final Drops drops;
  private final Mac mac;

  RetryTokens(Scheduler clock, Drops drops) {
    this.clock = clock;
    this.drops = drops;
    try {
      mac = Mac.getInstance(ALGORITHM);
      mac.init(KeyGenerator.getInstance(ALGORITHM).generateKey());
    } catch (GeneralSecurityException inEveryJava) {
      throw new IllegalStateException(inEveryJava);
    }
  }

  @Override
  public boolean writeToken(ByteBuf out, ByteBuf connectionId, InetSocketAddress address) {
    long expiry = clock.nanos() + LIFETIME.toNanos();
    byte[] id = ByteBufUtil.getBytes(connectionId);
    out.writeBytes(sign(address, expiry, id)).writeLong(expiry).writeBytes(id);
    return true;
  }

  @Override
  public int validateToken(ByteBuf token, InetSocketAddress address) {
    int idBytes = token.readableBytes() - HEAD_BYTES;
    if (idBytes >= 0 && idBytes <= MAX_ID_BYTES) {
      byte[] claimed = ByteBufUtil.getBytes(token.readSlice(MAC_BYTES));
      long expiry = token.readLong();
      if (MessageDigest.isEqual(claimed, sign(address, expiry, ByteBufUtil.getBytes(token)))
          && clock.nanos() < expiry) {
        return HEAD_BYTES;
      }
    }
    drops.count(Reason.FORGED);
    return INVALID;
  }

  @Override
  public int maxTokenLength() {
    return HEAD_BYTES + MAX_ID_BYTES;
  }

  private byte[] sign(InetSocketAddress address, long expiry, byte[] id) {
    ByteBuffer head = ByteBuffer.allocate(Long.BYTES + 2 * Integer.BYTES);
    mac.update(head.putLong(expiry).putInt(address.getPort()).putInt(id.length).array());
    mac.update(id);
    return mac.doFinal(address.getAddress().getAddress());
  }
}
