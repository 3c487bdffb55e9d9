package dev.tactus.core.net;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.config.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A web connection's first phase: one HTTP request, which is answered or becomes a WebSocket. */
final class WebHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
  private static final String SOCKET_PATH = "/ws";

  /** Characters that browsers and webhooks leave unescaped, but {@code URI} rejects. */
  private static final Pattern UNESCAPED = Pattern.compile("[\"<>\\\\^`{|}\\x80-\\xFF]");

  /** Sixteen bytes in base64 (RFC 6455, 4.2.1). Netty doesn't check this. */
  private static final Pattern KEY = Pattern.compile("[A-Za-z0-9+/]{22}==");

  private final Channel channel;
  private final Endpoint endpoint;
  private final Ingress ingress;
  private final Limits limits;
  private Future<?> timeout;
  private boolean asked;

  /** Bytes that arrived in the same read as the upgrade request. */
  private ByteBuf early = Unpooled.EMPTY_BUFFER;

  private WebHandler(Channel channel, Endpoint endpoint, Ingress ingress, Limits limits) {
    this.channel = channel;
    this.endpoint = endpoint;
    this.ingress = ingress;
    this.limits = limits;
    this.timeout = Network.closeAfter(channel, limits.idleTimeout());
  }

  static void install(Channel channel, Endpoint endpoint, Ingress ingress, Limits limits) {
    channel
        .pipeline()
        .addLast(
            new ReadPauseHandler(),
            new HttpServerCodec(),
            new HttpObjectAggregator(limits.maxFrameBytes(), /* closeOnExpectationFailed= */ true),
            new WebHandler(channel, endpoint, ingress, limits));
  }

  /** Keeps for the WebSocket the unread bytes that the HTTP codec passes on when removed. */
  @Override
  public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
    if (message instanceof ByteBuf unused) {
      early = unused;
    } else {
      super.channelRead(context, message);
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest message) {
    if (asked) {
      return;
    }
    asked = true;
    timeout.cancel(false);
    timeout = Network.closeAfter(channel, limits.requestTimeout().plus(limits.idleTimeout()));
    try {
      HttpRequest request = convert(message);
      if (SOCKET_PATH.equals(request.uri().getPath())) {
        upgrade(message);
      } else {
        channel.config().setAutoRead(false); // One request a connection.
        ingress.serve(request).thenAccept(this::respond);
      }
    } catch (IllegalArgumentException | WebSocketHandshakeException malformed) {
      respond(HttpResponse.of(400, "Bad request: " + malformed.getMessage()));
    }
  }

  private static HttpRequest convert(FullHttpRequest message) {
    if (message.decoderResult().isFailure()) {
      throw new IllegalArgumentException("it isn't HTTP, or its head is too long");
    }
    Map<String, String> headers = new HashMap<>();
    for (String name : message.headers().names()) {
      headers.put(name, String.join(",", message.headers().getAll(name)));
    }
    String uri =
        UNESCAPED
            .matcher(message.uri())
            .replaceAll(raw -> "%%%02X".formatted((int) raw.group().charAt(0)));
    return HttpRequest.of(message.method().name(), uri)
        .withHeaders(headers)
        .withBody(ByteBufUtil.getBytes(message.content()));
  }

  private void upgrade(FullHttpRequest message) {
    if (!isAllowed(message.headers().get(HttpHeaderNames.ORIGIN))) {
      respond(HttpResponse.of(403, "This origin is not among the listener's origins."));
    } else if (!"13".equals(message.headers().get(HttpHeaderNames.SEC_WEBSOCKET_VERSION))) {
      respond(
          HttpResponse.of(426, "This address takes WebSocket connections.")
              .withHeaders(Map.of("Upgrade", "websocket", "Sec-WebSocket-Version", "13")));
    } else if (!KEY.matcher(message.headers().get(HttpHeaderNames.SEC_WEBSOCKET_KEY, ""))
        .matches()) {
      throw new IllegalArgumentException("Sec-WebSocket-Key must be 16 bytes in base64");
    } else {
      WebSocketDecoderConfig frames =
          WebSocketDecoderConfig.newBuilder()
              .maxFramePayloadLength(limits.maxFrameBytes())
              .closeOnProtocolViolation(false)
              .build();
      new WebSocketServerHandshaker13(SOCKET_PATH, null, frames).handshake(channel, message);
      timeout.cancel(false);
      channel.pipeline().remove(this);
      new WebSocketLink(channel, endpoint.codec.isText(), ingress, limits).open(endpoint, ingress);
      if (early.isReadable()) {
        channel.pipeline().context(ReadPauseHandler.class).fireChannelRead(early);
      }
    }
  }

  /**
   * A request with no origin is allowed: only browsers send one, and only they can be made to
   * connect by another site.
   */
  private boolean isAllowed(@Nullable String origin) {
    List<String> allowed = endpoint.conf.origins();
    return origin == null
        || allowed.isEmpty()
        || allowed.stream().anyMatch(one -> one.replaceFirst("/$", "").equalsIgnoreCase(origin));
  }

  private void respond(HttpResponse response) {
    FullHttpResponse message =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(response.status()),
            Unpooled.wrappedBuffer(response.body()));
    response.headers().forEach(message.headers()::set);
    message
        .headers()
        .remove(HttpHeaderNames.TRANSFER_ENCODING)
        .setInt(HttpHeaderNames.CONTENT_LENGTH, message.content().readableBytes())
        .set("X-Content-Type-Options", "nosniff")
        .set(HttpHeaderNames.CONNECTION, "close");
    channel.writeAndFlush(message).addListener((ChannelFutureListener) LingeringClose::after);
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent && !asked) {
      channel.close();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    Network.logFault(channel, failure);
    channel.close();
  }
}
