package dev.tactus.core.net;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.unix.UnixChannelOption;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The sockets on one UDP port. On Linux there can be one for each network thread, and the kernel
 * spreads the clients over them. Safe on any thread.
 */
final class DatagramSockets {
  /** For how many of the machine's addresses a wildcard listener has sockets of their own. */
  static final int MAX_ADDRESSES = 256;

  private static final WriteBufferWaterMark UNSENT = new WriteBufferWaterMark(128 << 10, 256 << 10);

  private final ChannelGroup sockets =
      new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, true);
  private final Set<InetAddress> covered = ConcurrentHashMap.newKeySet();
  private final boolean isEpoll = Epoll.isAvailable();
  private final ChannelOption<Boolean> sharing =
      isEpoll ? UnixChannelOption.SO_REUSEPORT : ChannelOption.SO_REUSEADDR;
  private final EventLoops loops;
  private final List<EventLoop> threads;
  private final Supplier<ChannelHandler> handlers;
  private final InetSocketAddress address;

  /** Binds the port, and throws if anything else has it. Each socket gets a handler of its own. */
  DatagramSockets(
      EventLoops loops,
      InetSocketAddress wanted,
      boolean onEveryThread,
      Supplier<ChannelHandler> handlers)
      throws IOException {
    this.loops = loops;
    this.threads = onEveryThread && isEpoll ? loops.all() : List.of(loops.next());
    this.handlers = handlers;
    // The first socket shares its port only once it has it, so two nodes can't both get it.
    Channel first = await(bind(threads.get(0), wanted, false));
    int port = ((InetSocketAddress) first.localAddress()).getPort();
    address = new InetSocketAddress(wanted.getAddress(), port);
    if (threads.size() > 1 || address.getAddress().isAnyLocalAddress()) {
      first.config().setOption(sharing, true);
    }
    for (EventLoop thread : threads.subList(1, threads.size())) {
      await(bind(thread, address, true));
    }
  }

  InetSocketAddress address() {
    return address;
  }

  /**
   * A wildcard socket answers from whichever address the routing table prefers, and a client's NAT
   * drops that if it wrote to another. So each address that clients use gets its own sockets.
   */
  void cover(InetAddress local) {
    if (address.getAddress().isAnyLocalAddress()
        && covered.size() < MAX_ADDRESSES
        && covered.add(local)) {
      threads.forEach(
          thread -> bind(thread, new InetSocketAddress(local, address.getPort()), true));
    }
  }

  private ChannelFuture bind(EventLoop thread, InetSocketAddress at, boolean isShared) {
    Bootstrap socket =
        loops
            .datagrams(thread)
            .option(sharing, isShared)
            .option(ChannelOption.SO_RCVBUF, 4 << 20)
            .option(ChannelOption.SO_SNDBUF, 1 << 20)
            .option(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT)
            .option(ChannelOption.RECVBUF_ALLOCATOR, new DatagramReads(isEpoll ? 16 : 1))
            .handler(handlers.get());
    if (isEpoll) {
      socket.option(EpollChannelOption.MAX_DATAGRAM_PAYLOAD_SIZE, DatagramReads.SLOT_BYTES);
    }
    ChannelFuture bound = socket.bind(at);
    if (bound.channel().isOpen()) {
      sockets.add(bound.channel());
    }
    return bound;
  }

  private Channel await(ChannelFuture bound) throws IOException {
    if (!bound.awaitUninterruptibly().isSuccess()) {
      close();
      throw new IOException(bound.cause().getMessage(), bound.cause());
    }
    return bound.channel();
  }

  void close() {
    sockets.close().awaitUninterruptibly();
  }
}
