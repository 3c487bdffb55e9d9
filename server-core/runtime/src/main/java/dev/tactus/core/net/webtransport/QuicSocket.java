package dev.tactus.core.net.webtransport;

import dev.tactus.core.datagram.Drops;
import dev.tactus.core.datagram.Drops.Reason;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DatagramPacket;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * One socket of a listener. It lets only two kinds of datagram reach QUIC: those from an address
 * that has a connection, and first packets, which are far longer than the retry that answers them.
 * So a connection can't move to an address that hasn't proved itself.
 */
final class QuicSocket extends ChannelInboundHandlerAdapter {
  static final int MAX_DATAGRAM_BYTES = 1500;

  /** Section 14.1 of RFC 9000 has a client pad its first packets to this. */
  static final int MIN_INITIAL_BYTES = 1200;

  private static final int HEADER_FORM_AND_TYPE = 0b1011_0000;
  private static final int LONG_HEADER_OF_INITIAL = 0b1000_0000;
  private static final int WRITES_PER_FLUSH = 64;

  private final Map<InetSocketAddress, Integer> connections = new HashMap<>();
  private final Supplier<@Nullable QuicServer> loaded;
  private final Drops drops;
  private boolean hasCodec;

  /** The supplier gives null until QUIC has been loaded. */
  QuicSocket(Supplier<@Nullable QuicServer> loaded, Drops drops) {
    this.loaded = loaded;
    this.drops = drops;
  }

  void onConnect(InetSocketAddress peer) {
    connections.merge(peer, 1, Integer::sum);
  }

  void onDisconnect(InetSocketAddress peer) {
    connections.computeIfPresent(peer, (same, count) -> count == 1 ? null : count - 1);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    DatagramPacket datagram = (DatagramPacket) message;
    Reason refusal = refusalOf(datagram, context);
    if (refusal == null) {
      context.fireChannelRead(datagram);
    } else {
      drops.count(refusal);
      datagram.release();
    }
  }

  private @Nullable Reason refusalOf(DatagramPacket datagram, ChannelHandlerContext context) {
    ByteBuf bytes = datagram.content();
    if (!bytes.isReadable()) {
      return Reason.TRUNCATED;
    } else if (bytes.readableBytes() > MAX_DATAGRAM_BYTES) {
      return Reason.OVERSIZED;
    } else if (connections.containsKey(datagram.sender())) {
      return null;
    } else if ((bytes.getByte(bytes.readerIndex()) & HEADER_FORM_AND_TYPE)
        != LONG_HEADER_OF_INITIAL) {
      return Reason.UNKNOWN;
    } else if (bytes.readableBytes() < MIN_INITIAL_BYTES) {
      return Reason.TRUNCATED;
    } else if (!context.channel().isWritable()) {
      return Reason.OVER_RATE;
    }
    return tryAddCodec(context) ? null : Reason.UNKNOWN;
  }

  private boolean tryAddCodec(ChannelHandlerContext context) {
    QuicServer server = loaded.get();
    if (!hasCodec && server != null) {
      hasCodec = true;
      // Each connection flushes for itself. This joins those of a tick into one system call.
      context
          .pipeline()
          .addLast(new FlushConsolidationHandler(WRITES_PER_FLUSH, true), server.newCodec(this));
    }
    return hasCodec;
  }

  /** The socket is everyone's, so no failure closes it. */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    WebTransportListener.LOG
        .atLevel(failure instanceof IOException ? Level.DEBUG : Level.ERROR)
        .setCause(failure)
        .log("A datagram on {} failed", context.channel().localAddress());
  }
}
