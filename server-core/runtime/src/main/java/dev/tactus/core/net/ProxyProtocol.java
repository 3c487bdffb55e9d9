package dev.tactus.core.net;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyMessageDecoder;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Reads the PROXY header, of version 1 or 2, with which a trusted proxy opens a connection. */
final class ProxyProtocol extends SimpleChannelInboundHandler<HAProxyMessage> {
  private final InetAddress proxy;
  private final Future<?> timeout;
  private final Consumer<InetAddress> onClient;

  private ProxyProtocol(InetAddress proxy, Future<?> timeout, Consumer<InetAddress> onClient) {
    this.proxy = proxy;
    this.timeout = timeout;
    this.onClient = onClient;
  }

  /** The bytes after the header go to the handlers that {@code onClient} adds. */
  static void await(SocketChannel channel, Duration wait, Consumer<InetAddress> onClient) {
    InetAddress proxy = channel.remoteAddress().getAddress();
    Future<?> timeout = Network.closeAfter(channel, wait);
    channel
        .pipeline()
        .addLast(new HAProxyMessageDecoder(), new ProxyProtocol(proxy, timeout, onClient));
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HAProxyMessage header) {
    timeout.cancel(false);
    onClient.accept(
        switch (header.proxiedProtocol()) {
          case TCP4, TCP6 -> TrustedProxies.parse(header.sourceAddress());
          default -> proxy; // Such as its own health check.
        });
    context.pipeline().remove(this);
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      context.close();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    Network.logFault(context.channel(), failure);
    context.close();
  }
}
