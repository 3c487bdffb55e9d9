package dev.tactus.core.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.util.function.Predicate;

/** Reads the client's address from a trusted proxy's headers, before the body is buffered. */
final class ForwardedFor extends ChannelInboundHandlerAdapter {
  private static final String HEADER = "X-Forwarded-For";

  private final InetAddress proxy;
  private final TrustedProxies proxies;
  private final Predicate<InetAddress> admits;
  private boolean refused;

  private ForwardedFor(InetAddress proxy, TrustedProxies proxies, Predicate<InetAddress> admits) {
    this.proxy = proxy;
    this.proxies = proxies;
    this.admits = admits;
  }

  static void install(
      SocketChannel channel, TrustedProxies proxies, Predicate<InetAddress> admits) {
    String codec = channel.pipeline().context(HttpServerCodec.class).name();
    channel
        .pipeline()
        .addAfter(
            codec, null, new ForwardedFor(channel.remoteAddress().getAddress(), proxies, admits));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (!refused && message instanceof HttpRequest head && admit(context, head)) {
      context.pipeline().remove(this);
      context.fireChannelRead(message);
    } else {
      ReferenceCountUtil.release(message);
    }
  }

  private boolean admit(ChannelHandlerContext context, HttpRequest head) {
    try {
      if (!admits.test(
          proxies.clientBehind(proxy, String.join(",", head.headers().getAll(HEADER))))) {
        refuse(
            context,
            HttpResponseStatus.TOO_MANY_REQUESTS,
            "This address has too many connections.");
      }
    } catch (IllegalArgumentException malformed) {
      refuse(
          context,
          HttpResponseStatus.BAD_REQUEST,
          "Bad request: " + HEADER + " must list IP addresses");
    }
    return !refused;
  }

  private void refuse(ChannelHandlerContext context, HttpResponseStatus status, String why) {
    refused = true;
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, status, Unpooled.copiedBuffer(why, UTF_8));
    response
        .headers()
        .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes())
        .set(HttpHeaderNames.CONNECTION, "close");
    context.writeAndFlush(response).addListener((ChannelFutureListener) LingeringClose::after);
  }
}
