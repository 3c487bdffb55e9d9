package dev.tactus.core.link;

import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.net.EventLoops;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the channels between nodes over TCP and TLS. */
public final class TcpNetwork implements NodeNetwork {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final ClusterConf conf;
  private final EventLoops loops;
  private final Executor blocking;
  private final TcpTls tls;
  private volatile @Nullable Channel port;

  public TcpNetwork(ClusterConf conf, EventLoops loops, Executor blocking) {
    this.conf = conf;
    this.loops = loops;
    this.blocking = blocking;
    this.tls = new TcpTls(conf.tls());
  }

  @Override
  public String listen(Function<NodeChannel, NodeChannel.Listener> greeter) throws IOException {
    ChannelFuture bound =
        loops
            .server()
            .childOption(ChannelOption.ALLOW_HALF_CLOSURE, false)
            .childHandler(initializer(false, greeter))
            .bind(conf.bind(), conf.port())
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(
          "cluster.port %d can't be opened on %s: %s"
              .formatted(conf.port(), conf.bind(), bound.cause()));
    }
    port = bound.channel();
    return conf.addressAt(((InetSocketAddress) bound.channel().localAddress()).getPort());
  }

  @Override
  public void dial(
      String address, Function<NodeChannel, NodeChannel.Listener> greeter, DialFailure listener) {
    Runnable lookUpAndConnect =
        () -> {
          InetSocketAddress named = ClusterConf.parse(address);
          connect(new InetSocketAddress(named.getHostString(), named.getPort()), greeter, listener);
        };
    CompletableFuture.completedFuture(address)
        .thenRunAsync(lookUpAndConnect, blocking)
        .whenComplete(
            (begun, failure) -> {
              if (failure != null) {
                listener.onFailure(String.valueOf(failure.getMessage()), false);
              }
            });
  }

  private void connect(
      InetSocketAddress address,
      Function<NodeChannel, NodeChannel.Listener> greeter,
      DialFailure listener) {
    if (address.isUnresolved()) {
      listener.onFailure("unknown host", false);
      return;
    }
    loops
        .client()
        .option(ChannelOption.ALLOW_HALF_CLOSURE, false)
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) PATIENCE.toMillis())
        .handler(initializer(true, greeter))
        .connect(address)
        .addListener(
            connected -> {
              Throwable cause = connected.cause();
              if (cause != null) {
                listener.onFailure(
                    String.valueOf(cause.getMessage()),
                    cause instanceof ConnectException
                        && !(cause instanceof ConnectTimeoutException));
              }
            });
  }

  private ChannelInitializer<Channel> initializer(
      boolean isDialler, Function<NodeChannel, NodeChannel.Listener> greeter) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        SslHandler handler = tls.newHandler(isDialler);
        channel.pipeline().addLast(handler);
        new TcpChannel(channel, () -> TcpTls.bindingOf(handler.engine())).open(PATIENCE, greeter);
      }
    };
  }

  @Override
  public void stopAccepting() {
    Channel open = port;
    if (open != null) {
      open.close().awaitUninterruptibly();
    }
  }
}
