package dev.tactus.core.net;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http3.DefaultHttp3HeadersFrame;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.http3.Http3ClientConnectionHandler;
import io.netty.handler.codec.http3.Http3Headers;
import io.netty.handler.codec.http3.Http3HeadersFrame;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.cert.Certificate;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import javax.net.ssl.SSLPeerUnverifiedException;

/** A QUIC connection to a listener on loopback. It trusts any certificate. */
final class QuicClient {
  final BlockingQueue<byte[]> datagrams = new LinkedBlockingQueue<>();
  final QuicChannel connection;
  volatile BooleanSupplier losesNext = () -> false;
  QuicStreamChannel request;

  QuicClient(EventLoops loops, int port, boolean speaksHttp3) throws Exception {
    Channel socket =
        loops
            .datagrams(loops.next())
            .handler(
                Http3.newQuicClientCodecBuilder()
                    .sslContext(
                        QuicSslContextBuilder.forClient()
                            .trustManager(InsecureTrustManagerFactory.INSTANCE)
                            .endpointIdentificationAlgorithm(null)
                            .applicationProtocols(Http3.supportedApplicationProtocols())
                            .build())
                    .initialMaxData(1 << 16)
                    .initialMaxStreamDataBidirectionalLocal(1 << 16)
                    .datagram(64, 64)
                    .build())
            .bind(InetAddress.getLoopbackAddress(), 0)
            .sync()
            .channel();
    socket.pipeline().addFirst(new Loss());
    connection =
        QuicChannel.newBootstrap(socket)
            .handler(
                new ChannelInitializer<QuicChannel>() {
                  @Override
                  protected void initChannel(QuicChannel channel) {
                    if (speaksHttp3) {
                      channel.pipeline().addLast(new Http3ClientConnectionHandler());
                    }
                    channel.pipeline().addLast(new Inbox());
                  }
                })
            .streamHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel stream) {
                    stream.config().setAutoRead(speaksHttp3);
                  }
                })
            .remoteAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
            .connect()
            .get(30, SECONDS);
  }

  /** Sends a CONNECT with this ticket, after any changes, and gives the answer's status. */
  int present(Object ticket, Consumer<Http3Headers> changes) throws Exception {
    CompletableFuture<Integer> status = new CompletableFuture<>();
    SimpleChannelInboundHandler<Http3HeadersFrame> answers =
        new SimpleChannelInboundHandler<>() {
          @Override
          protected void channelRead0(ChannelHandlerContext context, Http3HeadersFrame answer) {
            status.complete(Integer.valueOf(answer.headers().status().toString()));
          }
        };
    connection.closeFuture().addListener(closed -> status.complete(0));
    request = Http3.newRequestStream(connection, answers).get(30, SECONDS);
    Http3HeadersFrame frame = new DefaultHttp3HeadersFrame();
    frame.headers().method("CONNECT").protocol("webtransport").scheme("https").authority("test");
    changes.accept(frame.headers().path("/" + ticket));
    request.writeAndFlush(frame);
    return status.get(30, SECONDS);
  }

  void send(byte... datagram) {
    connection.writeAndFlush(Unpooled.wrappedBuffer(datagram));
  }

  Certificate certificate() throws SSLPeerUnverifiedException {
    return connection.sslEngine().getSession().getPeerCertificates()[0];
  }

  private final class Loss extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object datagram) {
      if (losesNext.getAsBoolean()) {
        ReferenceCountUtil.release(datagram);
      } else {
        context.fireChannelRead(datagram);
      }
    }
  }

  private final class Inbox extends SimpleChannelInboundHandler<ByteBuf> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf datagram) {
      datagrams.add(ByteBufUtil.getBytes(datagram));
    }
  }
}
