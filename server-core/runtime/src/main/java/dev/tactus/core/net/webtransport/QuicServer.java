package dev.tactus.core.net.webtransport;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tactus.core.datagram.Drops;
import dev.tactus.core.datagram.Drops.Reason;
import dev.tactus.core.net.ConnectionCounter;
import dev.tactus.core.net.Network;
import dev.tactus.core.net.TlsIdentity;
import dev.tactus.core.timer.Scheduler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.quic.Quic;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicCongestionControlAlgorithm;
import io.netty.handler.codec.quic.QuicServerCodecBuilder;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Sets up QUIC for a listener's sockets, and admits their connections. Safe on any thread. */
final class QuicServer {
  static final int MAX_TICKETLESS = 4096;
  static final int MAX_TICKETLESS_PER_ADDRESS = 64;
  static final Duration TICKET_WAIT = Duration.ofSeconds(5);

  private static final int IDLE_SECONDS = 30;
  private static final int CONNECTION_ID_BYTES = 8;
  private static final int UNREAD_STREAM_BYTES = 8 << 10;
  private static final int UNREAD_DATAGRAMS = 32;

  /** HTTP/3 needs one for control and two for QPACK. */
  private static final int ONE_WAY_STREAMS = 3;

  /**
   * Random loss shrinks the window of Reno and CUBIC to two packets. This BBR never goes below its
   * first window, which holds several of the longest messages. The channel's own rate control is
   * what slows down for a slow path.
   */
  private static final int WINDOW_PACKETS = 64;

  /** Datagrams wait only while the window is full, and go stale there, so the rest are dropped. */
  private static final int UNSENT_DATAGRAMS = 2;

  private record Tls(TlsIdentity identity, QuicSslContext context) {}

  private final ConnectionCounter ticketless =
      new ConnectionCounter(MAX_TICKETLESS, MAX_TICKETLESS_PER_ADDRESS);
  private final Certificates certificates;
  private final Tickets tickets;
  private final Scheduler clock;
  private final Drops drops;
  private @Nullable Tls tls;

  /**
   * Loads the native library, which is too slow for a network thread.
   *
   * @throws UnsatisfiedLinkError if this platform has none
   */
  QuicServer(Certificates certificates, Tickets tickets, Scheduler clock, Drops drops) {
    Quic.ensureAvailability();
    this.certificates = certificates;
    this.tickets = tickets;
    this.clock = clock;
    this.drops = drops;
    currentTls();
  }

  private synchronized QuicSslContext currentTls() {
    TlsIdentity identity = certificates.current();
    if (tls == null || !tls.identity.equals(identity)) {
      X509Certificate[] chain = identity.chain().toArray(X509Certificate[]::new);
      QuicSslContext context =
          QuicSslContextBuilder.forServer(identity.key(), null, chain)
              .applicationProtocols(Http3.supportedApplicationProtocols())
              .build();
      tls = new Tls(identity, context);
    }
    return tls.context;
  }

  ChannelHandler newCodec(QuicSocket socket) {
    return new QuicServerCodecBuilder()
        .sslEngineProvider(connection -> currentTls().newEngine(connection.alloc()))
        .tokenHandler(new RetryTokens(clock, drops))
        .localConnectionIdLength(CONNECTION_ID_BYTES)
        .activeMigration(false)
        .maxIdleTimeout(IDLE_SECONDS, SECONDS)
        .maxRecvUdpPayloadSize(QuicSocket.MAX_DATAGRAM_BYTES)
        .initialMaxStreamsBidirectional(1)
        .initialMaxStreamsUnidirectional(ONE_WAY_STREAMS)
        .initialMaxData(2 * UNREAD_STREAM_BYTES)
        .initialMaxStreamDataBidirectionalRemote(UNREAD_STREAM_BYTES)
        .initialMaxStreamDataUnidirectional(UNREAD_STREAM_BYTES)
        .congestionControlAlgorithm(QuicCongestionControlAlgorithm.BBR)
        .initialCongestionWindowPackets(WINDOW_PACKETS)
        .datagram(UNREAD_DATAGRAMS, UNSENT_DATAGRAMS)
        .handler(
            new ChannelInitializer<QuicChannel>() {
              @Override
              protected void initChannel(QuicChannel connection) {
                admit(connection, socket);
              }
            })
        .build();
  }

  /** Runs before the handshake, so a refusal costs no signature. */
  private void admit(QuicChannel connection, QuicSocket socket) {
    InetSocketAddress peer = (InetSocketAddress) requireNonNull(connection.remoteSocketAddress());
    if (!ticketless.tryAdmit(peer.getAddress())) {
      drops.count(Reason.OVER_RATE);
      connection.close();
      return;
    }
    socket.onConnect(peer);
    connection.closeFuture().addListener(closed -> socket.onDisconnect(peer));
    // A connection that closes early keeps its place, which also limits the rate of handshakes.
    AtomicBoolean isWaiting = new AtomicBoolean(true);
    Scheduler.Alarm deadline =
        clock.after(
            TICKET_WAIT,
            () -> {
              if (isWaiting.getAndSet(false)) {
                ticketless.release(peer.getAddress());
                Network.execute(connection, connection::close);
              }
            });
    Runnable onOpen =
        () -> {
          if (isWaiting.getAndSet(false)) {
            ticketless.release(peer.getAddress());
            deadline.cancel();
          }
        };
    WebTransportSession.install(connection, tickets, drops, onOpen);
  }
}
