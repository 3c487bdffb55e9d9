package dev.tactus.bench.lossy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.ClientChannel;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http3.DefaultHttp3HeadersFrame;
import io.netty.handler.codec.http3.DefaultHttp3SettingsFrame;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.http3.Http3ClientConnectionHandler;
import io.netty.handler.codec.http3.Http3HeadersFrame;
import io.netty.handler.codec.http3.Http3Settings;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The datagrams of a WebTransport session, opened as a browser opens one. */
final class WebTransportPath extends DatagramPath {
  private static final long ENABLE_WEBTRANSPORT = 0x2b603742;

  /**
   * Each datagram begins with a quarter of its session's stream id, and this is the first stream.
   */
  private static final int SESSION = 0;

  /** The node is the benchmark's own, on a network that has nobody else. */
  private static final QuicSslContext TLS =
      QuicSslContextBuilder.forClient()
          .trustManager(InsecureTrustManagerFactory.INSTANCE)
          .endpointIdentificationAlgorithm(null)
          .applicationProtocols(Http3.supportedApplicationProtocols())
          .build();

  private final String ticket;
  private @Nullable Channel connection;

  WebTransportPath(JsonNode ticket) {
    this.ticket = ticket.required("ticket").asText();
  }

  @Override
  void connect(EventLoop loop, InetSocketAddress server, ClientChannel channel) {
    ChannelHandler codec =
        Http3.newQuicClientCodecBuilder()
            .sslContext(TLS)
            .maxIdleTimeout(30, TimeUnit.SECONDS)
            .initialMaxData(1 << 16)
            .initialMaxStreamDataBidirectionalLocal(1 << 16)
            .datagram(64, 16)
            .build();
    openSocket(
        loop,
        codec,
        socket ->
            then(
                QuicChannel.newBootstrap(socket).handler(http3()).remoteAddress(server).connect(),
                quic -> openSession(quic, server, channel)));
  }

  private static ChannelHandler http3() {
    Http3Settings settings = new Http3Settings((id, value) -> true).enableH3Datagram(true);
    settings.put(ENABLE_WEBTRANSPORT, Long.valueOf(1));
    return new Http3ClientConnectionHandler(
        null, null, null, new DefaultHttp3SettingsFrame(settings), true, (id, value) -> true);
  }

  private void openSession(QuicChannel quic, InetSocketAddress server, ClientChannel channel) {
    connection = quic;
    quic.pipeline()
        .addLast(
            reading(ByteBuf.class, datagram -> channel.receive(datagram.skipBytes(1).nioBuffer())));
    Http3HeadersFrame request = new DefaultHttp3HeadersFrame();
    request
        .headers()
        .method("CONNECT")
        .protocol("webtransport")
        .scheme("https")
        .authority(server.getHostString() + ":" + server.getPort())
        .path("/" + ticket)
        .add("origin", "http://" + server.getHostString() + ":" + Transport.WEB_PORT);
    ChannelHandler responses =
        reading(Http3HeadersFrame.class, frame -> onResponse(frame, channel));
    then(Http3.newRequestStream(quic, responses), stream -> stream.writeAndFlush(request));
  }

  private void onResponse(Http3HeadersFrame response, ClientChannel channel) {
    if (!HttpResponseStatus.OK.codeAsText().contentEquals(response.headers().status())) {
      throw new IllegalStateException("the session was refused with " + response);
    }
    channel.ping();
  }

  @Override
  public void send(byte[] packet, int length) {
    Channel quic = requireNonNull(connection);
    quic.writeAndFlush(
        quic.alloc().directBuffer().writeByte(SESSION).writeBytes(packet, 0, length));
  }
}
