package dev.tactus.core.net;

import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.Limits;
import dev.tactus.core.datagram.Datagrams;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The conf's listeners, and their connections. */
public final class Network implements AutoCloseable {
  static final Logger LOG = LoggerFactory.getLogger("net");

  private final ChannelGroup connections = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE);
  private final List<Channel> listeners = new ArrayList<>();
  private final Limits limits;
  private final Ingress ingress;
  private final ConnectionCounter counter;
  private final Throttle refusalWarnings;
  private final EventLoops loops;
  private final SharedLimits shared;
  private final DatagramListeners datagrams;

  public Network(
      Conf conf,
      EventLoops loops,
      Ingress ingress,
      Datagrams datagrams,
      Scheduler clock,
      MeterRegistry meters) {
    this.limits = conf.limits();
    this.ingress = ingress;
    this.counter = new ConnectionCounter(limits);
    this.refusalWarnings = new Throttle(clock, Duration.ofSeconds(5));
    this.loops = loops;
    this.datagrams = new DatagramListeners(loops, datagrams);
    this.shared = new SharedLimits(limits, clock, loops::moveToBackground);
    Gauge.builder("connections", counter::total).register(meters);
    Gauge.builder("connections_buffered_bytes", shared.memory::total).register(meters);
  }

  /** Opens a listener and returns its port. The exception's message is for the operator. */
  public int listen(Endpoint endpoint) throws IOException {
    InetSocketAddress address = resolve(endpoint.name, endpoint.conf.bind(), endpoint.conf.port());
    ChannelFuture bound =
        loops
            .server()
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    accept(channel, endpoint);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(
          "listener %s can't open port %d on %s: %s"
              .formatted(
                  endpoint.name,
                  address.getPort(),
                  endpoint.conf.bind(),
                  bound.cause().getMessage()));
    }
    listeners.add(bound.channel());
    return ((InetSocketAddress) bound.channel().localAddress()).getPort();
  }

  /** The same for datagrams. */
  public int listen(DatagramEndpoint endpoint) throws IOException {
    return datagrams.listen(endpoint);
  }

  static InetSocketAddress resolve(String listener, String bind, int port) {
    InetSocketAddress address = new InetSocketAddress(bind, port);
    if (address.isUnresolved()) {
      throw new ConfException("listeners." + listener + ".bind: '" + bind + "' is no address");
    }
    return address;
  }

  private void accept(SocketChannel channel, Endpoint endpoint) {
    if (!ingress.isAdmitting()) {
      channel.close();
      return;
    }
    InetAddress peer = channel.remoteAddress().getAddress();
    if (!counter.tryEnter()) {
      warnOfRefusal(peer, "limits.connections");
      channel.close();
      return;
    }
    connections.add(channel);
    datagrams.onConnectionTo(channel.localAddress().getAddress());
    channel.closeFuture().addListener(closed -> counter.leave());
    ConnectionGuard guard = ConnectionGuard.install(channel, shared);
    if (!endpoint.proxies.include(peer)) {
      serveIfAdmitted(guard, endpoint, peer);
    } else if (endpoint.conf.proxyProtocol()) {
      ProxyProtocol.await(
          channel, limits.requestTimeout(), client -> serveIfAdmitted(guard, endpoint, client));
    } else {
      serve(guard, endpoint);
      ForwardedFor.install(channel, endpoint.proxies, client -> admit(guard, client));
    }
  }

  private void serveIfAdmitted(ConnectionGuard guard, Endpoint endpoint, InetAddress client) {
    if (admit(guard, client)) {
      serve(guard, endpoint);
    } else {
      guard.channel.close();
    }
  }

  /** Counts the connection against this address, which the log and plugins see from now on. */
  private boolean admit(ConnectionGuard guard, InetAddress client) {
    if (!counter.tryCharge(client)) {
      warnOfRefusal(client, "limits.connections_per_address");
      return false;
    }
    guard.whenReleased(() -> counter.refund(client));
    guard.channel.attr(ChannelLink.CLIENT).set(client);
    return true;
  }

  private void warnOfRefusal(InetAddress address, String limit) {
    if (refusalWarnings.tryPass()) {
      LOG.warn("Refused a connection from {}: over {}", address.getHostAddress(), limit);
    }
  }

  private void serve(ConnectionGuard guard, Endpoint endpoint) {
    if (endpoint.tls != null) {
      guard.channel.pipeline().addLast(new GuardedTls(endpoint.tls, guard, loops.handshakes()));
    }
    guard.channel.pipeline().addLast(new ReadPauseHandler());
    if (endpoint.isWeb()) {
      WebHandler.install(guard, endpoint, ingress, limits);
    } else {
      new TcpLink(guard, endpoint.framer, limits).open(endpoint, ingress);
    }
  }

  /** Runs a task on the channel's thread, unless that has stopped. */
  public static void execute(Channel channel, Runnable task) {
    execute(channel.eventLoop(), task);
  }

  static void execute(EventLoop thread, Runnable task) {
    try {
      thread.execute(task);
    } catch (RejectedExecutionException stopped) {
      LOG.debug("The network has stopped, and this connection with it");
    }
  }

  /** Closes the channel after {@code wait}, unless the returned timer is cancelled. */
  public static Future<?> closeAfter(Channel channel, Duration wait) {
    return runAfter(channel, wait, channel::close);
  }

  /** Runs the task after {@code wait}, unless the channel closes first. */
  static Future<?> runAfter(Channel channel, Duration wait, Runnable task) {
    Future<?> timer = channel.eventLoop().schedule(task, wait.toNanos(), TimeUnit.NANOSECONDS);
    channel.closeFuture().addListener(closed -> timer.cancel(false));
    return timer;
  }

  /** Logs an exception at debug level, because any client can cause one. */
  static void logFault(Channel channel, Throwable failure) {
    LOG.atLevel(failure instanceof Error ? Level.ERROR : Level.DEBUG)
        .log(
            "Closing the connection of {}: {}", ChannelLink.addressOf(channel), failure.toString());
  }

  public void stopAccepting() {
    listeners.forEach(listener -> listener.close().awaitUninterruptibly());
  }

  @Override
  public void close() {
    connections.close().awaitUninterruptibly(2, TimeUnit.SECONDS);
    datagrams.close();
  }
}
