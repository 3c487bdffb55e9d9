package dev.tactus.core.net.udp;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.datagram.Drops;
import dev.tactus.core.datagram.Drops.Reason;
import dev.tactus.core.net.Network;
import dev.tactus.packets.Srtp;
import dev.tactus.packets.SrtpSender;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** One socket of a listener. It hands each datagram to its channel, and writes in batches. */
final class UdpSocket extends SimpleChannelInboundHandler<DatagramPacket> {
  private static final Logger LOG = LoggerFactory.getLogger("net");

  /** A batch leaves at this size, so that a burst doesn't look like a full socket. */
  private static final int BATCH = 64;

  private final Map<Integer, UdpPath> paths;
  private final Drops drops;
  private final byte[] incoming = new byte[Srtp.MAX_DATAGRAM_BYTES];
  private final byte[] outgoing = new byte[Srtp.MAX_DATAGRAM_BYTES];
  private final Runnable endBatch = this::endBatch;
  private @Nullable Channel channel;
  private int batched;

  UdpSocket(Map<Integer, UdpPath> paths, Drops drops) {
    this.paths = paths;
    this.drops = drops;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    channel = context.channel();
  }

  private Channel channel() {
    return requireNonNull(channel);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, DatagramPacket datagram) {
    int length = datagram.content().readableBytes();
    if (length < Srtp.OVERHEAD_BYTES || length > Srtp.MAX_DATAGRAM_BYTES) {
      drops.count(length < Srtp.OVERHEAD_BYTES ? Reason.TRUNCATED : Reason.OVERSIZED);
      return;
    }
    datagram.content().readBytes(incoming, 0, length);
    UdpPath path = paths.get(Srtp.ssrc(incoming));
    if (path == null) {
      drops.count(Reason.UNKNOWN);
    } else {
      path.onDatagram(incoming, length, datagram.sender(), this);
    }
  }

  /** The socket is everyone's, so no failure closes it. */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    LOG.atLevel(failure instanceof IOException ? Level.DEBUG : Level.ERROR)
        .setCause(failure)
        .log("A datagram on {} failed", context.channel().localAddress());
  }

  boolean isOnThread() {
    return channel().eventLoop().inEventLoop();
  }

  void execute(Runnable task) {
    Network.execute(channel(), task);
  }

  boolean isWritable() {
    return channel().isWritable();
  }

  /** Safe on any thread, though only this socket's own gets batches. */
  void send(SrtpSender keys, int payloadType, byte[] payload, int length, InetSocketAddress to) {
    Channel socket = channel();
    boolean isOnThread = isOnThread();
    byte[] datagram = isOnThread ? outgoing : new byte[length + Srtp.OVERHEAD_BYTES];
    int sealed = keys.protect(payloadType, payload, length, datagram);
    ByteBuf content = socket.alloc().directBuffer(sealed).writeBytes(datagram, 0, sealed);
    socket.write(new DatagramPacket(content, to), socket.voidPromise());
    if (!isOnThread) {
      socket.flush();
    } else if (batched++ == 0) {
      execute(endBatch);
    } else if (batched % BATCH == 0) {
      socket.flush();
    }
  }

  private void endBatch() {
    batched = 0;
    channel().flush();
  }
}
