package dev.tactus.core.net.webtransport;

import dev.tactus.core.datagram.Drops;
import dev.tactus.core.datagram.Drops.Reason;
import dev.tactus.core.datagram.PacketChannel;
import dev.tactus.core.datagram.PacketPath;
import dev.tactus.core.net.Network;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http3.DefaultHttp3HeadersFrame;
import io.netty.handler.codec.http3.DefaultHttp3SettingsFrame;
import io.netty.handler.codec.http3.Http3Headers;
import io.netty.handler.codec.http3.Http3HeadersFrame;
import io.netty.handler.codec.http3.Http3ServerConnectionHandler;
import io.netty.handler.codec.http3.Http3Settings;
import io.netty.handler.codec.http3.Http3Settings.NonStandardHttp3SettingsValidator;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.util.AsciiString;
import io.netty.util.ReferenceCountUtil;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** One QUIC connection. Its first request presents a ticket, and then its datagrams are packets. */
final class WebTransportSession extends ChannelInboundHandlerAdapter implements PacketPath {
  static final int MAX_HEADER_BYTES = 8 << 10;

  /** For all that a connection ever sends on streams, so no parser can hold more than this. */
  static final int MAX_STREAM_BYTES = 32 << 10;

  /** Each draft of WebTransport has its own setting that turns it on, and browsers differ. */
  private static final long[] ENABLE_WEBTRANSPORT = {0x2b603742L, 0xc671706aL, 0x14e9cd29L};

  /** A datagram begins with a quarter of its request's stream id, and the first stream is 0. */
  private static final int FIRST_STREAM = 0;

  private final QuicChannel connection;
  private final Tickets tickets;
  private final Drops drops;
  private final Runnable onOpen;
  private @Nullable PacketChannel channel;
  private long streamBytes;

  private WebTransportSession(
      QuicChannel connection, Tickets tickets, Drops drops, Runnable onOpen) {
    this.connection = connection;
    this.tickets = tickets;
    this.drops = drops;
    this.onOpen = onOpen;
  }

  static void install(QuicChannel connection, Tickets tickets, Drops drops, Runnable onOpen) {
    NonStandardHttp3SettingsValidator anySetting = (id, value) -> true;
    Http3Settings settings =
        new Http3Settings(anySetting)
            .enableConnectProtocol(true)
            .enableH3Datagram(true)
            .maxFieldSectionSize(MAX_HEADER_BYTES);
    LongStream.of(ENABLE_WEBTRANSPORT).forEach(id -> settings.put(id, 1L));
    WebTransportSession session = new WebTransportSession(connection, tickets, drops, onOpen);
    Streams streams = session.new Streams();
    connection
        .pipeline()
        .addLast(
            new Http3ServerConnectionHandler(
                streams, streams, null, new DefaultHttp3SettingsFrame(settings), true, anySetting),
            session);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof ByteBuf datagram) {
      try {
        receive(datagram);
      } finally {
        datagram.release();
      }
    } else if (message instanceof QuicStreamChannel stream) {
      stream.pipeline().addFirst(new StreamBudget()).addLast(new StreamFaults());
      context.fireChannelRead(stream);
    }
  }

  private void receive(ByteBuf datagram) {
    if (channel != null && datagram.isReadable() && datagram.readByte() == FIRST_STREAM) {
      channel.receive(datagram.nioBuffer());
    } else {
      drops.count(Reason.UNKNOWN);
    }
  }

  private HttpResponseStatus open(Http3Headers request) {
    if (!AsciiString.contentEquals("CONNECT", request.method())
        || !AsciiString.contentEquals("webtransport", request.protocol())) {
      return HttpResponseStatus.BAD_REQUEST;
    }
    if (!tickets.origins.allow(Objects.toString(request.get(HttpHeaderNames.ORIGIN), null))) {
      return HttpResponseStatus.FORBIDDEN;
    }
    PacketChannel named = tickets.take(String.valueOf(request.path()));
    if (named == null || !named.open(this)) {
      return HttpResponseStatus.NOT_FOUND;
    }
    channel = named;
    connection.closeFuture().addListener(closed -> named.close());
    onOpen.run();
    return HttpResponseStatus.OK;
  }

  /** Any client can cause a failure, so it is logged only at debug level. */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    WebTransportListener.LOG
        .atLevel(failure instanceof VirtualMachineError ? Level.ERROR : Level.DEBUG)
        .log(
            "Closing the WebTransport of {}: {}",
            connection.remoteSocketAddress(),
            failure.toString());
    drops.count(Reason.MALFORMED);
    closeSoon();
  }

  /** QUIC may be in the middle of reading this connection. */
  private void closeSoon() {
    execute(this::close);
  }

  @Override
  public void execute(Runnable task) {
    Network.execute(connection, task);
  }

  @Override
  public boolean isWritable() {
    return connection.parent().isWritable();
  }

  @Override
  public void send(byte[] packet, int length) {
    if (connection.isActive()) {
      ByteBuf datagram = connection.alloc().directBuffer(1 + length);
      datagram.writeByte(FIRST_STREAM).writeBytes(packet, 0, length);
      connection.writeAndFlush(datagram, connection.voidPromise());
    }
  }

  @Override
  public void close() {
    connection.close();
  }

  private final class StreamBudget extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext stream, Object message) {
      ByteBuf bytes = (ByteBuf) message;
      streamBytes += bytes.readableBytes();
      if (streamBytes <= MAX_STREAM_BYTES) {
        stream.fireChannelRead(bytes);
      } else {
        bytes.release();
        drops.count(Reason.OVERSIZED);
        closeSoon();
      }
    }
  }

  /** Netty logs a warning for each failure that reaches the end of a stream's pipeline. */
  private class StreamFaults extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext stream, Throwable failure) {
      WebTransportSession.this.exceptionCaught(stream, failure);
    }
  }

  /** Hears the request's stream and the control stream. The end of either ends the session. */
  @Sharable
  private final class Streams extends StreamFaults {
    @Override
    public void channelRead(ChannelHandlerContext stream, Object frame) {
      // No capsule needs reading: the stream's end follows the one that closes a session.
      ReferenceCountUtil.release(frame);
      if (frame instanceof Http3HeadersFrame request) {
        answer(stream, request.headers());
      }
    }

    private void answer(ChannelHandlerContext stream, Http3Headers request) {
      if (channel != null || ((QuicStreamChannel) stream.channel()).streamId() != FIRST_STREAM) {
        closeSoon();
        return;
      }
      HttpResponseStatus status = open(request);
      Http3HeadersFrame response = new DefaultHttp3HeadersFrame();
      response.headers().status(status.codeAsText());
      stream.writeAndFlush(response);
      if (channel == null) {
        drops.count(Reason.UNKNOWN);
        closeSoon();
      }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext stream, Object event) {
      if (event instanceof ChannelInputShutdownEvent) {
        closeSoon();
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext stream) {
      closeSoon();
    }
  }
}
