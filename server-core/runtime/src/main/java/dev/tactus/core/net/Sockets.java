package dev.tactus.core.net;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.config.Limits;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import dev.tactus.spi.net.Tcp;
import dev.tactus.spi.net.TcpListener;
import dev.tactus.spi.net.TcpStream;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.util.AttributeKey;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Opens the plugins' own listeners and streams. */
public final class Sockets {
  private static final Duration CONNECT_WAIT = Duration.ofSeconds(30);
  private static final AttributeKey<ChannelListener> LISTENER = AttributeKey.valueOf("listener");

  private final EventLoops loops;
  private final Executor resolver;
  private final int mostAccepted;
  private final Duration connectWait;
  private final Throttle refusalWarnings;
  private final AtomicInteger accepted = new AtomicInteger();

  public Sockets(EventLoops loops, Limits limits, Executor resolver, Scheduler clock) {
    this(loops, limits, resolver, clock, CONNECT_WAIT);
  }

  Sockets(
      EventLoops loops, Limits limits, Executor resolver, Scheduler clock, Duration connectWait) {
    this.connectWait = connectWait;
    this.loops = loops;
    this.resolver = resolver;
    this.mostAccepted = limits.connections();
    this.refusalWarnings = new Throttle(clock, Duration.ofSeconds(5));
  }

  public Tcp of(ServiceCell owner) {
    return new Tcp() {
      @Override
      public CompletionStage<TcpListener> listen(String host, int port, int backlog) {
        CompletableFuture<TcpListener> result = new CompletableFuture<>();
        open(
            owner,
            host,
            port,
            result,
            (address, handler) -> bind(address, backlog, handler),
            channel -> {
              ChannelListener listener = new ChannelListener(channel);
              channel.attr(LISTENER).set(listener);
              listener.ownership.offerTo(owner, () -> result.complete(listener));
            });
        return result;
      }

      @Override
      public CompletionStage<TcpStream> connect(String host, int port) {
        CompletableFuture<TcpStream> result = new CompletableFuture<>();
        open(
            owner,
            host,
            port,
            result,
            Sockets.this::dial,
            channel -> {
              ChannelStream stream = ChannelStream.over(channel);
              stream.ownership.offerTo(owner, () -> result.complete(stream));
            });
        return result;
      }

      @Override
      public void accept(TcpListener listener, Consumer<TcpStream> handler) {
        owner.requireOwnTurn();
        ((ChannelListener) listener).accept(owner, handler);
      }

      @Override
      public void read(TcpStream stream, TcpStream.Receiver receiver) {
        owner.requireOwnTurn();
        ((ChannelStream) stream).read(owner, receiver);
      }
    };
  }

  /** Resolves the host off the workers and the network threads, since that may block. */
  private void open(
      ServiceCell owner,
      String host,
      int port,
      CompletableFuture<?> result,
      BiFunction<InetSocketAddress, ChannelHandler, ChannelFuture> opening,
      Consumer<Channel> onOpen) {
    owner.requireOwnTurn();
    Consumer<Throwable> fail = failure -> owner.post(() -> result.completeExceptionally(failure));
    // A listener on the connect future could run after the first bytes have arrived, so this is a
    // handler.
    ChannelHandler handler =
        new ChannelInboundHandlerAdapter() {
          @Override
          public void channelActive(ChannelHandlerContext context) {
            onOpen.accept(context.channel());
          }
        };
    completedFuture(host)
        .thenApplyAsync(name -> opening.apply(resolve(name, port), handler), resolver)
        .whenComplete(
            (attempt, failure) -> {
              if (failure != null) {
                fail.accept(requireNonNullElse(failure.getCause(), failure));
              } else {
                attempt.addListener(done -> Optional.ofNullable(done.cause()).ifPresent(fail));
              }
            });
  }

  private static InetSocketAddress resolve(String host, int port) {
    try {
      return new InetSocketAddress(InetAddress.getByName(host), port);
    } catch (UnknownHostException unknown) {
      throw new CompletionException(unknown);
    }
  }

  private ChannelFuture bind(InetSocketAddress address, int backlog, ChannelHandler handler) {
    return loops
        .server()
        .handler(handler)
        .option(ChannelOption.SO_BACKLOG, backlog)
        .option(ChannelOption.AUTO_READ, false)
        .childOption(ChannelOption.AUTO_READ, false)
        .childHandler(
            new ChannelInitializer<Channel>() {
              @Override
              protected void initChannel(Channel channel) {
                admit(channel);
              }
            })
        .bind(address);
  }

  private void admit(Channel channel) {
    boolean hasCapacity = accepted.incrementAndGet() <= mostAccepted;
    channel.closeFuture().addListener(closed -> accepted.decrementAndGet());
    if (hasCapacity) {
      channel.parent().attr(LISTENER).get().onAccepted(ChannelStream.over(channel));
      return;
    }
    if (refusalWarnings.tryPass()) {
      Network.LOG.warn(
          "Refused a connection to {}: over limits.connections", channel.localAddress());
    }
    channel.close();
  }

  private ChannelFuture dial(InetSocketAddress address, ChannelHandler handler) {
    return loops
        .client()
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) connectWait.toMillis())
        .option(ChannelOption.AUTO_READ, false)
        .handler(handler)
        .connect(address);
  }
}
