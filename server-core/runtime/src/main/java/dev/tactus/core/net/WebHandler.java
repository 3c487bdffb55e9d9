package dev.tactus.core.net;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.config.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.regex.Pattern;

/** A web connection's first phase: one HTTP request, which is answered or becomes a WebSocket. */
final class WebHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
  private static final String SOCKET_PATH = "/ws";

  /** Characters that browsers and webhooks leave unescaped, but {@code URI} rejects. */
  private static final Pattern UNESCAPED = Pattern.compile("[\"<>\\\\^`{|}\\x80-\\xFF]");

  /** Sixteen bytes in base64 (RFC 6455, 4.2.1). Netty doesn't check this. */
  private static final Pattern KEY = Pattern.compile("[A-Za-z0-9+/]{22}==");

  /** Browsers give threads and shared memory only to a page that is served with these. */
  private static final Map<String, String> ISOLATION =
      Map.of(
          "Cross-Origin-Opener-Policy", "same-origin",
          "Cross-Origin-Embedder-Policy", "require-corp",
          "Cross-Origin-Resource-Policy", "cross-origin");

  private final ConnectionGuard guard;
  private final Channel channel;
  private final Endpoint endpoint;
  private final Ingress ingress;
  private final Limits limits;
  private Future<?> timeout;
  private boolean asked;
  private boolean isHead;

  /** The memory of the request that is being served, and then of its response. */
  private long heldBytes;

  /** Bytes that arrived in the same read as the upgrade request. */
  private ByteBuf early = Unpooled.EMPTY_BUFFER;

  private WebHandler(ConnectionGuard guard, Endpoint endpoint, Ingress ingress, Limits limits) {
    this.guard = guard;
    this.channel = guard.channel;
    this.endpoint = endpoint;
    this.ingress = ingress;
    this.limits = limits;
    this.timeout = Network.closeAfter(channel, limits.idleTimeout());
  }

  static void install(ConnectionGuard guard, Endpoint endpoint, Ingress ingress, Limits limits) {
    WebHandler handler = new WebHandler(guard, endpoint, ingress, limits);
    guard.count(handler::heldBytes);
    guard
        .channel
        .pipeline()
        .addLast(
            HttpCodecs.codec(),
            HttpCodecs.aggregator(limits.maxFrameBytes(), handler::refuseLongBody),
            handler);
  }

  /** An unfinished request keeps the buffers that it was read into, which may be half empty. */
  private long heldBytes() {
    return asked ? heldBytes : 2 * guard.budget.bytes();
  }

  private void refuseLongBody() {
    if (!asked) {
      asked = true;
      respond(HttpResponse.of(413, "A body has at most " + limits.maxFrameBytes() + " bytes."));
    }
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
    isHead = message.method().equals(HttpMethod.HEAD);
    try {
      HttpRequest request = convert(message);
      if (SOCKET_PATH.equals(request.uri().getPath())) {
        upgrade(message);
      } else {
        serve(request);
      }
    } catch (IllegalArgumentException | WebSocketHandshakeException malformed) {
      respond(HttpResponse.of(400, "Bad request: " + malformed.getMessage()));
    }
  }

  private void serve(HttpRequest request) {
    guard.setReading(false); // One request a connection.
    timeout.cancel(false);
    heldBytes = guard.budget.bytes();
    guard.budget.onAccepted();
    ingress
        .page(request)
        .ifPresentOrElse(
            page -> respond(page, 0),
            () -> ingress.serve(request).thenApply(WebResponse::of).thenAccept(this::respondLater));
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
    if (!new Origins(endpoint.conf.origins())
        .allow(message.headers().get(HttpHeaderNames.ORIGIN))) {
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
      new WebSocketServerHandshaker13(SOCKET_PATH, null, frames) {
        @Override
        protected WebSocketFrameDecoder newWebsocketDecoder() {
          return new WebSocketDecoder(frames, guard);
        }
      }.handshake(channel, message);
      timeout.cancel(false);
      channel.pipeline().remove(this);
      new WebSocketLink(guard, endpoint.codec.isText(), ingress, limits).open(endpoint, ingress);
      if (early.isReadable()) {
        channel.pipeline().context(ReadPauseHandler.class).fireChannelRead(early);
      }
    }
  }

  private void respond(HttpResponse refusal) {
    respond(WebResponse.of(refusal), 0);
  }

  private void respondLater(WebResponse response) {
    Network.execute(channel, () -> respond(response, response.body().remaining()));
  }

  /** {@code ownBytes} is the part of the body that other connections don't share. */
  private void respond(WebResponse response, long ownBytes) {
    if (guard.isCut()) {
      return;
    }
    guard.setReading(false);
    timeout.cancel(false);
    heldBytes = ownBytes;
    ByteBuf body = isHead ? Unpooled.EMPTY_BUFFER : Unpooled.wrappedBuffer(response.body());
    ResponseWriter.write(guard, headOf(response), body, limits.idleTimeout());
  }

  private DefaultHttpResponse headOf(WebResponse response) {
    DefaultHttpResponse head =
        new DefaultHttpResponse(
            HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(response.status()));
    if (endpoint.conf.crossOriginIsolation()) {
      ISOLATION.forEach(head.headers()::set);
    }
    response.headers().forEach(head.headers()::set);
    head.headers()
        .remove(HttpHeaderNames.TRANSFER_ENCODING)
        .set("X-Content-Type-Options", "nosniff")
        .set(HttpHeaderNames.CONNECTION, "close");
    // On a 304, a cache would take this for the length of the file that it has.
    if (!head.status().equals(HttpResponseStatus.NOT_MODIFIED)) {
      HttpUtil.setContentLength(head, response.body().remaining());
    }
    return head;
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
