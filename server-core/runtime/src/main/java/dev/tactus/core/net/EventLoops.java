package dev.tactus.core.net;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultChannelId;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.kqueue.KQueue;
import io.netty.channel.kqueue.KQueueIoHandler;
import io.netty.channel.kqueue.KQueueServerSocketChannel;
import io.netty.channel.kqueue.KQueueSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The network threads, which start with the first socket. Safe on any thread. */
public final class EventLoops implements AutoCloseable {
  private record Transport(
      EventLoopGroup group,
      Class<? extends ServerChannel> listener,
      Class<? extends Channel> stream) {}

  private final int threads;
  private @Nullable Transport transport;
  private boolean closed;

  public EventLoops(int threads) {
    this.threads = threads;
  }

  /** Initialises Netty in the background while the plugins start, since that takes about 0.3 s. */
  public void warmUp() {
    Thread thread = new Thread(this::initialise, "net-warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  private synchronized void initialise() {
    if (!closed) {
      transport();
      DefaultChannelId.newInstance(); // The first one lists the network interfaces.
    }
  }

  private synchronized Transport transport() {
    if (closed) {
      throw new IllegalStateException("the node has stopped");
    }
    if (transport == null) {
      transport = best();
    }
    return transport;
  }

  private Transport best() {
    if (Epoll.isAvailable()) {
      return new Transport(
          groupOf(EpollIoHandler.newFactory()),
          EpollServerSocketChannel.class,
          EpollSocketChannel.class);
    }
    return KQueue.isAvailable()
        ? new Transport(
            groupOf(KQueueIoHandler.newFactory()),
            KQueueServerSocketChannel.class,
            KQueueSocketChannel.class)
        : new Transport(
            groupOf(NioIoHandler.newFactory()),
            NioServerSocketChannel.class,
            NioSocketChannel.class);
  }

  private EventLoopGroup groupOf(IoHandlerFactory io) {
    AtomicInteger made = new AtomicInteger();
    ThreadFactory factory = loop -> new LoopThread(loop, "net-" + made.incrementAndGet());
    return new MultiThreadIoEventLoopGroup(threads, factory, io);
  }

  public ServerBootstrap server() {
    return new ServerBootstrap()
        .group(transport().group())
        .channel(transport().listener())
        .childOption(ChannelOption.TCP_NODELAY, true)
        .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
  }

  public Bootstrap client() {
    return new Bootstrap()
        .group(transport().group())
        .channel(transport().stream())
        .option(ChannelOption.TCP_NODELAY, true)
        .option(ChannelOption.ALLOW_HALF_CLOSURE, true);
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (transport != null) {
      transport
          .group()
          .shutdownGracefully(0, 1, TimeUnit.SECONDS)
          .awaitUninterruptibly(2, TimeUnit.SECONDS);
    }
  }
}
