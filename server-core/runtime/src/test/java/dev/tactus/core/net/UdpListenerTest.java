package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tactus.api.Connection;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.datagram.DatagramChannel;
import dev.tactus.core.datagram.Datagrams;
import dev.tactus.core.datagram.Drops;
import dev.tactus.core.service.Simulation;
import dev.tactus.packets.Srtp;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Real sockets on loopback, and a clock that stands still. */
class UdpListenerTest implements DatagramChannel.Handler {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final byte[] INPUT = {4, 1};
  private static final byte[] STATE = {2, 9};

  private final Simulation clock = new Simulation();
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final EventLoops loops = new EventLoops(4);
  private final Datagrams datagrams = new Datagrams(conf("{}").limits(), clock, meters);
  private final DatagramListeners listeners = new DatagramListeners(loops, datagrams);
  private final List<DatagramSocket> sockets = new ArrayList<>();
  private final List<byte[]> heard = new CopyOnWriteArrayList<>();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private volatile boolean isFlowing;
  private volatile CompletableFuture<Void> mayHear = CompletableFuture.completedFuture(null);
  private DatagramChannel channel;

  @AfterEach
  void stop() {
    mayHear.complete(null);
    sockets.forEach(DatagramSocket::close);
    listeners.close();
    loops.close();
  }

  @Test
  void carriesMessagesBothWays() throws IOException {
    UdpClient client = listenAndTakeTicket();
    DatagramSocket socket = socket();
    client.open(socket);
    client.send(socket, client.packet(INPUT));
    client.ping(socket);
    channel.send(STATE);
    assertThat(client.receiveMessage(socket)).isEqualTo(STATE);
    assertThat(heard).containsExactly(INPUT);
    assertThat(isFlowing).isTrue();
  }

  @Test
  void dropsAndCountsWhatIsForgedReplayedTruncatedOrOversized() throws IOException {
    UdpClient client = listenAndTakeTicket();
    DatagramSocket socket = socket();
    client.open(socket);
    byte[] real = client.packet(INPUT);
    byte[] changed = real.clone();
    changed[20] ^= 1;
    byte[] ofAnother = real.clone();
    ofAnother[8] ^= 1;
    for (byte[] datagram :
        List.of(
            changed,
            Arrays.copyOf(real, real.length - 1),
            new byte[0],
            Arrays.copyOf(real, 21),
            client.protect(Srtp.PACKET, new byte[6]),
            client.protect(Srtp.PACKET, new byte[1101]),
            Arrays.copyOf(real, 9000),
            ofAnother,
            client.protect(Srtp.CHALLENGE, new byte[7]),
            real,
            real)) {
      client.send(socket, datagram);
    }
    client.ping(socket);
    assertThat(heard).containsExactly(INPUT);
    assertThat(dropped("forged")).isEqualTo(2);
    assertThat(dropped("truncated")).isEqualTo(3);
    assertThat(dropped("oversized")).isEqualTo(2);
    assertThat(dropped("unknown")).isOne();
    assertThat(dropped("malformed")).isOne();
    assertThat(dropped("replayed")).isOne();
  }

  @Test
  void anAddressThatHasNotProvedItselfGetsNoMoreThanItSent() throws IOException {
    UdpClient client = listenAndTakeTicket();
    DatagramSocket socket = socket();
    byte[] ping = client.packet();
    client.send(socket, ping);
    client.send(socket, ping);
    client.send(socket, client.protect(Srtp.PACKET, new byte[0]));
    client.send(socket, client.protect(Srtp.RESPONSE, new byte[7]));
    await().until(() -> dropped("forged") == 1);
    channel.send(STATE);
    byte[] challenge = client.receive(socket, Srtp.CHALLENGE).payload();
    assertThat(challenge.length + Srtp.OVERHEAD_BYTES).isLessThanOrEqualTo(ping.length);
    client.send(socket, client.packet(INPUT));
    assertThat(client.receive(socket, Srtp.CHALLENGE).payload()).isEqualTo(challenge);
    assertSilent(socket);
    assertThat(heard).isEmpty();
  }

  @Test
  void aResponseProvesOnlyTheAddressThatItComesFrom() throws IOException {
    UdpClient client = listenAndTakeTicket();
    DatagramSocket first = socket();
    DatagramSocket second = socket();
    client.respond(second, client.beChallenged(first));
    client.beChallenged(second);
    client.beChallenged(first);
  }

  /** With so many ports, some fall to another network thread than the channel's. */
  @Test
  void followsAClientToEachNewAddressOnceThatHasResponded() throws IOException {
    UdpClient client = listenAndTakeTicket();
    DatagramSocket old = socket();
    client.open(old);
    for (int move = 1; move <= 16; move++) {
      DatagramSocket next = socket();
      client.send(next, client.packet(INPUT));
      UdpClient.Received challenge = client.receive(next, Srtp.CHALLENGE);
      channel.send(STATE);
      assertThat(client.receiveMessage(old)).isEqualTo(STATE);
      client.respond(next, challenge);
      client.ping(next);
      channel.send(STATE);
      assertThat(client.receiveMessage(next)).isEqualTo(STATE);
      assertThat(heard).hasSize(move);
      old = next;
    }
    assertThat(threads).hasSize(1);
  }

  @Test
  void aCopyOrAnOvertakenPacketFromElsewhereGetsNoReply() throws IOException {
    UdpClient client = listenAndTakeTicket();
    DatagramSocket socket = socket();
    DatagramSocket elsewhere = socket();
    client.open(socket);
    byte[] overtaken = client.packet(INPUT);
    client.ping(socket);
    client.send(elsewhere, overtaken);
    client.send(elsewhere, overtaken);
    await().until(() -> dropped("replayed") == 1);
    client.ping(socket);
    assertSilent(elsewhere);
  }

  @Test
  void aTicketOpensNothingASecondTimeNorLateNorOnceClosed() throws IOException {
    UdpClient first = listenAndTakeTicket();
    UdpClient second = new UdpClient((Map<?, ?>) channel.ticket(), LOOPBACK);
    DatagramSocket socket = socket();
    DatagramSocket other = socket();
    first.open(socket);
    for (int i = 0; i < 20; i++) { // Its sequence numbers overtake those of the first.
      second.send(other, second.packet(INPUT));
    }
    await().until(() -> dropped("replayed") == 20);
    assertThat(heard).isEmpty();

    channel.close();
    first.send(socket, first.packet());
    await().until(() -> dropped("unknown") == 1);

    UdpClient late = takeTicket(LOOPBACK);
    UdpClient.Received challenge = late.beChallenged(other);
    clock.advance(Duration.ofSeconds(10));
    late.respond(other, challenge);
    await().until(() -> dropped("unknown") == 2);
    assertSilent(socket);
    assertSilent(other);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void spreadsItsClientsOverTheNetworkThreads() throws IOException {
    listen("{transport: udp, port: 0}");
    for (int i = 0; i < 20; i++) {
      takeTicket(LOOPBACK).open(socket());
    }
    assertThat(threads).hasSizeGreaterThan(1);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void onlySoManyPacketsWaitForAChannelsThread() throws IOException {
    UdpClient client = listenAndTakeTicket();
    DatagramSocket socket = socket();
    client.open(socket);
    mayHear = new CompletableFuture<>();
    client.send(socket, client.packet(INPUT));
    await().until(() -> heard.size() == 1);
    for (int i = 0; i < 200; i++) {
      client.send(socket(), client.packet(INPUT));
    }
    await().until(() -> dropped("over_rate") > 0);
  }

  /** Only Linux has all of 127.0.0.0/8. The routing table would answer from 127.0.0.1. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void aWildcardListenerAnswersFromTheAddressThatItsClientUses() throws IOException {
    listen("{transport: udp, bind: 0.0.0.0, port: 0}");
    for (int i = 1; i <= DatagramSockets.MAX_ADDRESSES + 1; i++) {
      listeners.onConnectionTo(InetAddress.getByName("127.1.%d.%d".formatted(i / 200, i % 200)));
    }
    InetAddress covered = InetAddress.getByName("127.1.0.2");
    await().until(() -> takeTicket(covered).beChallenged(socket()).from().equals(covered));
    InetAddress oneTooMany = InetAddress.getByName("127.1.1.57");
    assertThat(takeTicket(oneTooMany).beChallenged(socket()).from()).isEqualTo(LOOPBACK);
  }

  @Test
  void aWildcardListenerServesIpv6() throws IOException {
    InetAddress ipv6 = NetUtil.LOCALHOST6;
    assumeTrue(NetworkInterface.getByInetAddress(ipv6) != null, "this machine has no IPv6");
    listen("{transport: udp, bind: 0.0.0.0, port: 0}");
    takeTicket(ipv6).open(socket(ipv6));
    await().until(() -> isFlowing);
  }

  @Test
  void aBusyPortIsAnErrorOnlyIfTheConfChoseIt() throws IOException {
    int busy = listen("{transport: udp, bind: 0.0.0.0, port: 0}");
    for (String bind : List.of("0.0.0.0", "127.0.0.1")) {
      assertThatIOException()
          .isThrownBy(() -> listen("{transport: udp, bind: %s, port: %d}".formatted(bind, busy)))
          .withMessageStartingWith("listener udp can't open UDP port %d on %s: ", busy, bind);
    }
    assertThat(listen("{transport: udp}, tcp: {port: " + busy + "}")).isNotIn(0, busy);
  }

  private static Conf conf(String yaml) {
    return new ConfReader(Path.of("."), Map.of()).parse(yaml, "test", List.of());
  }

  private int listen(String udp) throws IOException {
    return listeners.listen(DatagramEndpoint.resolve(conf("listeners: {udp: " + udp + "}")).get(0));
  }

  private UdpClient listenAndTakeTicket() throws IOException {
    listen("{transport: udp, port: 0}");
    return takeTicket(LOOPBACK);
  }

  private UdpClient takeTicket(InetAddress host) {
    channel = datagrams.open("udp", new Connection(1, "tcp", "127.0.0.1"), this);
    return new UdpClient((Map<?, ?>) channel.ticket(), host);
  }

  private DatagramSocket socket() throws IOException {
    return socket(LOOPBACK);
  }

  private DatagramSocket socket(InetAddress address) throws IOException {
    DatagramSocket socket = new DatagramSocket(0, address);
    sockets.add(socket);
    socket.setSoTimeout(30_000);
    return socket;
  }

  private static void assertSilent(DatagramSocket socket) throws IOException {
    socket.setSoTimeout(50);
    assertThatIOException()
        .isThrownBy(() -> socket.receive(new DatagramPacket(new byte[1], 1)))
        .isInstanceOf(SocketTimeoutException.class);
  }

  private int dropped(String reason) {
    return (int) meters.get("datagrams_dropped").tag("reason", reason).counter().count();
  }

  @Override
  public Drops.Reason onMessage(byte[] message) {
    threads.add(Thread.currentThread());
    heard.add(message);
    mayHear.join();
    return null;
  }

  @Override
  public void onFlowing(boolean flowing) {
    isFlowing = flowing;
  }

  @Override
  public void onRoundTrip(int millis) {
    threads.add(Thread.currentThread());
  }
}
