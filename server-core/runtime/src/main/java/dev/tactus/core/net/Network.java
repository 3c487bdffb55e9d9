package dev.tactus.core.net;

import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.Limits;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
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

  public Network(
      Conf conf, EventLoops loops, Ingress ingress, Scheduler clock, MeterRegistry meters) {
    this.limits = conf.limits();
    this.ingress = ingress;
    this.counter = new ConnectionCounter(limits);
    this.refusalWarnings = new Throttle(clock, Duration.ofSeconds(5));
    this.loops = loops;
    Gauge.builder("connections", counter::total).register(meters);
  }

  /** Opens a listener and returns its port. The exception's message is for the operator. */
  public int listen(Endpoint endpoint) throws IOException {
    InetSocketAddress address = new InetSocketAddress(endpoint.conf.bind(), endpoint.conf.port());
    if (address.isUnresolved()) {
      throw new ConfException(
          "listeners." + endpoint.name + ".bind: '" + endpoint.conf.bind() + "' is no address");
    }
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
    channel.closeFuture().addListener(closed -> counter.leave());
    if (!endpoint.proxies.include(peer)) {
      serveIfAdmitted(channel, endpoint, peer);
    } else if (endpoint.conf.proxyProtocol()) {
      ProxyProtocol.await(
          channel, limits.requestTimeout(), client -> serveIfAdmitted(channel, endpoint, client));
    } else {
      serve(channel, endpoint);
      ForwardedFor.install(channel, endpoint.proxies, client -> admit(channel, client));
    }
  }

  private void serveIfAdmitted(Channel channel, Endpoint endpoint, InetAddress client) {
    if (admit(channel, client)) {
      serve(channel, endpoint);
    } else {
      channel.close();
    }
  }

  /** Counts the connection against this address, which the log and plugins see from now on. */
  private boolean admit(Channel channel, InetAddress client) {
    if (!counter.tryCharge(client)) {
      warnOfRefusal(client, "limits.connections_per_address");
      return false;
    }
    channel.closeFuture().addListener(closed -> counter.refund(client));
    channel.attr(ChannelLink.CLIENT).set(client);
    return true;
  }

  private void warnOfRefusal(InetAddress address, String limit) {
    if (refusalWarnings.tryPass()) {
      LOG.warn("Refused a connection from {}: over {}", address.getHostAddress(), limit);
    }
  }

  private void serve(Channel channel, Endpoint endpoint) {
    if (endpoint.tls != null) {
      channel.pipeline().addLast(endpoint.tls.newHandler(channel.alloc()));
    }
    if (endpoint.isWeb()) {
      WebHandler.install(channel, endpoint, ingress, limits);
    } else {
      new TcpLink(channel, endpoint.framer, limits).open(endpoint, ingress);
    }
  }

  /** Runs a task on the channel's thread, unless that has stopped. */
  public static void execute(Channel channel, Runnable task) {
    try {
      channel.eventLoop().execute(task);
    } catch (RejectedExecutionException stopped) {
      LOG.debug("The network has stopped, and this connection with it");
    }
  }

  /** Closes the channel after {@code wait}, unless the returned timer is cancelled. */
  public static Future<?> closeAfter(Channel channel, Duration wait) {
    Runnable close = channel::close;
    Future<?> timer = channel.eventLoop().schedule(close, wait.toNanos(), TimeUnit.NANOSECONDS);
    channel.closeFuture().addListener(closed -> timer.cancel(false));
    return timer;
  }

  /** Logs at debug level, because any client can cause these failures. */
  static void logFault(Channel channel, Throwable failure) {
    LOG.debug(
        "Closing the connection of {}: {}", ChannelLink.addressOf(channel), failure.toString());
  }

  public void stopAccepting() {
    listeners.forEach(listener -> listener.close().awaitUninterruptibly());
  }

  @Override
  public void close() {
    connections.close().awaitUninterruptibly(2, TimeUnit.SECONDS);
  }
}
