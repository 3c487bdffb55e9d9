package dev.tactus.core.net;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.tactus.api.Connection;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.config.ListenerConf;
import dev.tactus.core.datagram.DatagramChannel;
import dev.tactus.core.datagram.Datagrams;
import dev.tactus.core.datagram.Drops;
import dev.tactus.core.service.Simulation;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http3.DefaultHttp3DataFrame;
import io.netty.handler.codec.quic.QuicStreamType;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** Real QUIC on loopback, and a clock that stands still. */
class WebTransportListenerTest implements DatagramChannel.Handler {
  private static final Conf CONF =
      new ConfReader(Path.of("."), Map.of())
          .parse(
              "listeners: {webtransport: {transport: webtransport, origins: ['https://game.example']}}",
              "test",
              List.of());
  private static final byte[] NO_TOKEN = {};

  private final Simulation clock = new Simulation();
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final EventLoops loops = new EventLoops(1);
  private final EventLoops clientLoops = new EventLoops(1);
  private final Datagrams datagrams = new Datagrams(CONF.limits(), clock, meters);
  private final DatagramListeners listeners = new DatagramListeners(loops, datagrams);
  private final List<byte[]> heard = new CopyOnWriteArrayList<>();
  private final List<DatagramSocket> sockets = new ArrayList<>();
  private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();
  private volatile boolean isFlowing;
  private int port;
  private DatagramChannel channel;

  @BeforeEach
  void listen() throws IOException {
    log.start();
    root.addAppender(log);
    port =
        listeners.listen(
            DatagramEndpoint.resolve(CONF).stream()
                .filter(endpoint -> endpoint.name().equals("webtransport"))
                .findFirst()
                .orElseThrow());
    newTicket();
    // The first ticket loads QUIC, and a client would wait a second to repeat what was dropped.
    DatagramSocket probe = socket();
    probe.setSoTimeout(20);
    await()
        .ignoreException(SocketTimeoutException.class)
        .pollInterval(Duration.ofMillis(1))
        .atMost(30, SECONDS)
        .until(() -> tokenFor(probe) != null);
  }

  @AfterEach
  void stopWithNoWarningLogged() {
    sockets.forEach(DatagramSocket::close);
    clientLoops.close();
    listeners.close();
    loops.close();
    root.detachAppender(log);
    assertThat(log.list).noneMatch(event -> event.getLevel().isGreaterOrEqual(Level.WARN));
  }

  @Test
  void carriesPacketsBothWaysUntilTheClientEndsItsStream() throws Exception {
    QuicClient client = open();
    client.send(packet(1, 0));
    assertThat(client.datagrams.poll(30, SECONDS)).startsWith(0, 0, 1, 0, 1).hasSize(8);
    client.send(packet(2, 1, 2, 4, 9));
    until(() -> isFlowing && !heard.isEmpty());
    assertThat(heard).containsExactly(new byte[] {4, 9});
    channel.send(new byte[DatagramChannel.PACKET_MESSAGE_BYTES]);
    assertThat(client.datagrams.poll(30, SECONDS)).hasSize(1101);

    client.request.shutdownOutput();
    until(() -> !isFlowing && !client.connection.isOpen());
  }

  @Test
  void noPacketWaitsForATimer() throws Exception {
    QuicClient client = open();
    for (int number = 1; number <= 20; number++) {
      client.send(packet(number, 0));
      assertThat(client.datagrams.poll(10, SECONDS)).startsWith(0, 0, number, 0, number);
    }
  }

  @Test
  void aTicketWorksOnceAndNotWhenItIsLateOrVoid() throws Exception {
    Object used = field("ticket");
    QuicClient first = open();
    assertThat(statusOf(used)).isEqualTo(404);
    assertThat(first.connection.isOpen()).isTrue();
    channel.close();
    until(() -> !first.connection.isOpen());

    Object voided = newTicket();
    channel.close();
    assertThat(statusOf(voided)).isEqualTo(404);

    Object late = newTicket();
    clock.advance(Duration.ofSeconds(10));
    assertThat(statusOf(late)).isEqualTo(404);
  }

  @Test
  void aBadRequestIsRefusedAndLeavesTheTicket() throws Exception {
    Object ticket = field("ticket");
    assertThat(connect().present(ticket, head -> head.add("origin", "https://other.example")))
        .isEqualTo(403);
    assertThat(connect().present(ticket, head -> head.protocol("websocket"))).isEqualTo(400);
    assertThat(connect().present(ticket, head -> head.add("long", "~".repeat(8192)))).isZero();
    assertThat(connect().present(ticket, head -> head.add("origin", "https://game.example")))
        .isEqualTo(200);
  }

  @Test
  void aTicketOutlivesTheRotationOfTheCertificate() throws Exception {
    String before = hashOf(connect());
    clock.shiftWallClock(Duration.ofDays(1).minusSeconds(1));
    Object ticket = newTicket();
    Object hashes = field("hashes");
    clock.advance(Duration.ofSeconds(2));
    newTicket();
    QuicClient client = connect();
    assertThat(hashes).isEqualTo(List.of(before, hashOf(client)));
    assertThat(client.present(ticket, head -> {})).isEqualTo(200);
  }

  @Test
  void withTheOperatorsCertificateATicketHasItsNameAndNoHash(@TempDir Path folder)
      throws Exception {
    TlsIdentity identity = Keytool.identityFor(folder, "RSA", "dns:gate.example");
    Datagrams named = new Datagrams(CONF.limits(), clock, new SimpleMeterRegistry());
    ListenerConf conf = CONF.listeners().get("webtransport");
    port =
        new DatagramListeners(loops, named)
            .listen(new DatagramEndpoint("named", conf, "127.0.0.1", 0, true, List.of(), identity));
    channel = named.open("webtransport", new Connection(1, "web", "127.0.0.1"), this);
    assertThat(channel.ticket())
        .isEqualTo(Map.of("host", "gate.example", "port", port, "ticket", field("ticket")));
    assertThat(open().certificate()).isEqualTo(identity.chain().get(0));
  }

  @Test
  void aConnectionHasFiveSecondsToPresentATicket() throws Exception {
    QuicClient idle = connect();
    QuicClient playing = open();
    idle.send(packet(1, 0, 1, 4));
    clock.advance(Duration.ofSeconds(5));
    until(() -> !idle.connection.isOpen());
    playing.send(packet(1, 0));
    assertThat(playing.datagrams.poll(30, SECONDS)).isNotNull();
    assertThat(heard).isEmpty();
  }

  @Test
  void anAddressThatHasNotProvedItselfGetsLessThanItSent() throws Exception {
    DatagramSocket socket = socket();
    int unknown = dropped("unknown");
    send(socket, new byte[0]);
    send(socket, Arrays.copyOf(initial(1, 1, NO_TOKEN), 1199));
    send(socket, Arrays.copyOf(initial(1, 1, NO_TOKEN), 1501));
    send(socket, new byte[1200]);
    send(socket, initial(1, 1, new byte[48]));
    send(socket, initial(1, 1, new byte[3]));
    send(socket, initial(0x1a2a3a4a, 1, NO_TOKEN));
    assertThat(receive(socket)).as("a list of versions").hasSizeLessThan(100).contains(0);
    byte[] token = tokenFor(socket);

    send(socket(), initial(1, 1, token));
    until(() -> dropped("forged") == 3);
    clock.advance(Duration.ofSeconds(10));
    send(socket, initial(1, 1, token));
    until(() -> dropped("forged") == 4);
    assertThat(dropped("truncated")).isEqualTo(2);
    assertThat(dropped("oversized")).isOne();
    assertThat(dropped("unknown")).isEqualTo(unknown + 1);
  }

  @Test
  void connectionsWithNoTicketAreLimited() throws Exception {
    QuicClient playing = open();
    DatagramSocket socket = socket();
    DatagramSocket other = socket();
    byte[] token = tokenFor(socket);
    for (int id = 1; id <= 4096 + 32; id++) {
      send(socket, initial(1, id, token));
      if (id % 32 == 0) {
        tokenFor(other); // Its answer shows that the listener has read the rest.
      }
    }
    assertThat(dropped("over_rate")).isEqualTo(32);
    playing.send(packet(1, 0));
    assertThat(playing.datagrams.poll(30, SECONDS)).isNotNull();

    clock.advance(Duration.ofSeconds(5));
    assertThat(statusOf(newTicket())).isEqualTo(200);
  }

  @Test
  void aConnectionSendsAtMost32KibOnItsStreams() throws Exception {
    QuicClient client = open();
    client.request.writeAndFlush(
        new DefaultHttp3DataFrame(Unpooled.wrappedBuffer(new byte[32 << 10])));
    until(() -> !client.connection.isOpen());
    assertThat(dropped("oversized")).isPositive();
  }

  @Test
  void garbageOnStreamsAndSocketsHarmsNobodyElse() throws Exception {
    QuicClient playing = open();
    Random random = new Random(17);
    for (int round = 0; round < 60; round++) {
      QuicClient stranger = new QuicClient(clientLoops, port, false);
      QuicStreamType type =
          round % 2 == 0 ? QuicStreamType.UNIDIRECTIONAL : QuicStreamType.BIDIRECTIONAL;
      byte[] garbage = new byte[2 + random.nextInt(200)];
      random.nextBytes(garbage);
      garbage[0] = (byte) random.nextInt(5); // The types of streams and frames that HTTP/3 knows.
      garbage[1] = (byte) random.nextInt(Math.min(garbage.length, 16));
      stranger
          .connection
          .createStream(type, new ChannelInboundHandlerAdapter())
          .get()
          .writeAndFlush(Unpooled.wrappedBuffer(garbage))
          .await();
      DatagramSocket socket = socket();
      byte[] mutated = initial(1, round, tokenFor(socket));
      mutated[random.nextInt(80)] ^= (byte) (1 << random.nextInt(8));
      send(socket, mutated);
    }
    playing.send(packet(1, 0));
    assertThat(playing.datagrams.poll(30, SECONDS)).isNotNull();
    assertThat(dropped("malformed")).isPositive();
  }

  @Test
  void lossLeavesTheWindowWideAndWhatExceedsItIsDropped() throws Exception {
    QuicClient client = open();
    Random random = new Random(17);
    client.losesNext = () -> random.nextInt(10) == 0;
    for (int burst = 0; burst < 100; burst++) {
      sendStates(5, 1);
      client.datagrams.poll(1, SECONDS);
      client.datagrams.clear();
    }
    client.losesNext = () -> false;
    countStatesBefore(client, 2);

    CountDownLatch sent = new CountDownLatch(1);
    clientLoops.next().submit(() -> sent.await(30, SECONDS)); // The client acknowledges nothing.
    for (int burst = 0; burst < 5; burst++) {
      sendStates(100, 3);
    }
    sent.countDown();
    assertThat(countStatesBefore(client, 4)).isBetween(48, 100);
  }

  private void sendStates(int count, int mark) throws Exception {
    byte[] state = new byte[1000];
    Arrays.fill(state, (byte) mark);
    for (int i = 0; i < count; i++) {
      channel.send(state);
    }
    loops.next().submit(() -> {}).get();
  }

  /** Sends states with this mark until one arrives, and counts those with the mark before it. */
  private int countStatesBefore(QuicClient client, int mark) {
    until(
        () -> {
          sendStates(1, mark);
          return client.datagrams.stream().anyMatch(datagram -> datagram[100] == mark);
        });
    return (int) client.datagrams.stream().filter(datagram -> datagram[100] == mark - 1).count();
  }

  private Object newTicket() {
    channel = datagrams.open("webtransport", new Connection(1, "web", "127.0.0.1"), this);
    return field("ticket");
  }

  private Object field(String name) {
    return ((Map<?, ?>) channel.ticket()).get(name);
  }

  private QuicClient connect() throws Exception {
    return new QuicClient(clientLoops, port, true);
  }

  private QuicClient open() throws Exception {
    QuicClient client = connect();
    assertThat(client.present(field("ticket"), head -> {})).isEqualTo(200);
    return client;
  }

  private int statusOf(Object ticket) throws Exception {
    return connect().present(ticket, head -> {});
  }

  private static String hashOf(QuicClient client) throws Exception {
    byte[] hash = MessageDigest.getInstance("SHA-256").digest(client.certificate().getEncoded());
    return Base64.getEncoder().encodeToString(hash);
  }

  /** A datagram of the first stream, with a packet in it. */
  private static byte[] packet(int number, int newest, int... body) {
    ByteBuffer packet = ByteBuffer.allocate(8 + body.length).put((byte) 0);
    packet.putShort((short) number).putShort((short) newest).putShort((short) newest).put((byte) 0);
    Arrays.stream(body).forEach(each -> packet.put((byte) each));
    return packet.array();
  }

  /** The header of a client's first packet, and then zeros. */
  private static byte[] initial(int version, long connectionId, byte[] token) {
    ByteBuffer packet = ByteBuffer.allocate(1200).put((byte) 0xc0).putInt(version);
    packet.put((byte) 8).putLong(connectionId).put((byte) 0).put((byte) token.length).put(token);
    return packet.putShort((short) (0x4000 | (packet.remaining() - 2))).array();
  }

  /** A retry has 15 bytes of header, the token, and a tag of 16. */
  private byte[] tokenFor(DatagramSocket socket) throws IOException {
    send(socket, initial(1, 0, NO_TOKEN));
    byte[] retry = receive(socket);
    assertThat(retry).hasSize(79);
    return Arrays.copyOfRange(retry, 15, retry.length - 16);
  }

  private DatagramSocket socket() throws IOException {
    DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
    sockets.add(socket);
    socket.setSoTimeout(30_000);
    return socket;
  }

  private void send(DatagramSocket socket, byte[] bytes) throws IOException {
    socket.send(new DatagramPacket(bytes, bytes.length, InetAddress.getLoopbackAddress(), port));
  }

  private static byte[] receive(DatagramSocket socket) throws IOException {
    DatagramPacket packet = new DatagramPacket(new byte[1500], 1500);
    socket.receive(packet);
    return Arrays.copyOf(packet.getData(), packet.getLength());
  }

  private int dropped(String reason) {
    return (int) meters.get("datagrams_dropped").tag("reason", reason).counter().count();
  }

  private static void until(Callable<Boolean> holds) {
    await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofSeconds(20)).until(holds);
  }

  @Override
  public Drops.Reason onMessage(byte[] message) {
    heard.add(message);
    return null;
  }

  @Override
  public void onFlowing(boolean flowing) {
    isFlowing = flowing;
  }

  @Override
  public void onRoundTrip(int millis) {}
}
