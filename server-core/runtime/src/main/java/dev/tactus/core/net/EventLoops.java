package dev.tactus.core.net;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelId;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.kqueue.KQueue;
import io.netty.channel.kqueue.KQueueDatagramChannel;
import io.netty.channel.kqueue.KQueueIoHandler;
import io.netty.channel.kqueue.KQueueServerSocketChannel;
import io.netty.channel.kqueue.KQueueSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultEventExecutorGroup;
import io.netty.util.concurrent.EventExecutorGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The network threads, which start with the first socket. Safe on any thread. */
public final class EventLoops implements AutoCloseable {
  private record Transport(
      EventLoopGroup group,
      EventLoopGroup background,
      EventExecutorGroup handshakes,
      Class<? extends ServerChannel> listener,
      Class<? extends Channel> stream,
      Class<? extends Channel> datagrams) {}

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
      return transportOf(
          EpollIoHandler.newFactory(),
          EpollServerSocketChannel.class,
          EpollSocketChannel.class,
          EpollDatagramChannel.class);
    }
    return KQueue.isAvailable()
        ? transportOf(
            KQueueIoHandler.newFactory(),
            KQueueServerSocketChannel.class,
            KQueueSocketChannel.class,
            KQueueDatagramChannel.class)
        : transportOf(
            NioIoHandler.newFactory(),
            NioServerSocketChannel.class,
            NioSocketChannel.class,
            NioDatagramChannel.class);
  }

  private Transport transportOf(
      IoHandlerFactory io,
      Class<? extends ServerChannel> listener,
      Class<? extends Channel> stream,
      Class<? extends Channel> datagrams) {
    return new Transport(
        new MultiThreadIoEventLoopGroup(threads, threadsNamed("net-"), io),
        new MultiThreadIoEventLoopGroup(Math.max(1, threads / 2), threadsNamed("download-"), io),
        new DefaultEventExecutorGroup(threads, threadsNamed("tls-")),
        listener,
        stream,
        datagrams);
  }

  private static ThreadFactory threadsNamed(String prefix) {
    AtomicInteger made = new AtomicInteger();
    return loop -> new LoopThread(loop, prefix + made.incrementAndGet());
  }

  /** Moves a channel to the threads for bulk transfers, where it can't delay the players. */
  ChannelFuture moveToBackground(Channel channel) {
    EventLoopGroup background = transport().background();
    ChannelPromise moved = channel.newPromise();
    channel.deregister().addListener(left -> background.register(moved));
    return moved;
  }

  /** The threads for the slow steps of TLS handshakes. */
  Executor handshakes() {
    return transport().handshakes();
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

  Bootstrap datagrams(EventLoop thread) {
    return new Bootstrap().group(thread).channel(transport().datagrams());
  }

  EventLoop next() {
    return transport().group().next();
  }

  List<EventLoop> all() {
    List<EventLoop> all = new ArrayList<>();
    transport().group().forEach(thread -> all.add((EventLoop) thread));
    return all;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (transport != null) {
      Stream.of(transport.group(), transport.background(), transport.handshakes())
          .map(group -> group.shutdownGracefully(0, 1, TimeUnit.SECONDS))
          .toList()
          .forEach(stopped -> stopped.awaitUninterruptibly(2, TimeUnit.SECONDS));
    }
  }
}
