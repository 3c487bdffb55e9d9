package dev.tactus.system;

import static dev.tactus.system.RaceFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.tactus.api.NodeInfo;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.packet.Greeting;
import dev.tactus.core.packet.Packet;
import dev.tactus.ports.Ports;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** Who gets a link, and what the logs say to those who don't. All the nodes share one log here. */
class MgrLinkTest {
  private static final RpcMethod<String, String> SHOUT =
      RpcMethod.of("shout", String.class, String.class);
  private static final String WRONG_SECRET = "cluster.secret=not-the-right-secret";
  private static final String REFUSES = "this node refuses it: ";
  private static final String REFUSED = "it refuses this node: ";

  private static SelfSigned ours;
  private static SelfSigned other;

  private final Logger logger = (Logger) LoggerFactory.getLogger("cluster");
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final AppenderBase<ILoggingEvent> appender =
      new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
          log.add(event.getFormattedMessage());
        }
      };
  private final List<LinkedNode> nodes = new ArrayList<>();
  private int firstPort;
  private int secondPort;

  @BeforeAll
  static void makeCertificates(@TempDir Path folder) throws Exception {
    ours = SelfSigned.in(Files.createDirectory(folder.resolve("ours")));
    other = SelfSigned.in(Files.createDirectory(folder.resolve("other")));
  }

  @BeforeEach
  void listen() throws IOException {
    appender.start();
    logger.addAppender(appender);
    firstPort = Ports.reserve();
    secondPort = Ports.reserve();
  }

  @AfterEach
  void close() {
    nodes.forEach(LinkedNode::close);
    logger.detachAppender(appender);
  }

  @Test
  void nodesBootInAnyOrderAndLearnOfEachOther() throws IOException {
    LinkedNode low = node(3, "game", "server.tag=blue");
    LinkedNode high = node(9, "gate, login");
    awaitLog("No link with the mgr at 127.0.0.1:" + firstPort);
    assertThat(low.registered).isNotDone();

    LinkedNode mgr = mgr(5, firstPort);
    awaitLinks(mgr, low, high);
    assertThat(high.view(3))
        .extracting(NodeInfo::tag, NodeInfo::roles, NodeInfo::address)
        .containsExactly("blue", List.of("game"), low.address());
    low.rooms = 7;
    eventually(() -> assertThat(mgr.view(3).rooms()).isEqualTo(7));
    low.close();
    eventually(() -> assertThat(high.events).containsExactly("up 5", "up 3", "down 3"));
  }

  @Test
  void linksOutliveEveryMgrAndANewOneIsFound() throws IOException {
    LinkedNode first = mgr(1, firstPort);
    LinkedNode game = node(4, "game");
    LinkedNode gate = node(3, "gate");
    awaitLinks(first, game, gate);
    first.close();
    awaitLinks(game, gate);
    game.mesh.answer(SHOUT, word -> CompletableFuture.completedFuture(word + "!"));
    assertThat(gate.mesh.ask(4, SHOUT, "play").join()).isEqualTo("play!");

    awaitLinks(mgr(2, secondPort), game, gate, node(5, "game"));
    assertThat(gate.events).containsOnlyOnce("up 4").doesNotContain("down 4");
  }

  @Test
  void twoMgrsShareTheirNodes() throws IOException {
    LinkedNode second = mgr(2, secondPort);
    LinkedNode game = node(4, "game", "cluster.mgr=['127.0.0.1:" + secondPort + "']");
    awaitLinks(second, game);
    awaitLinks(mgr(1, firstPort), second, game);
  }

  @Test
  void aWrongSecretIsRefused() throws IOException {
    LinkedNode mgr = mgr(1, firstPort);
    expectRefusal(node(4, "game", WRONG_SECRET), "the cluster.secret of the two nodes");
    assertThat(mgr.events).isEmpty();
  }

  @Test
  void aMgrWithAWrongSecretKeepsNobodyFromAnother() throws IOException {
    mgr(1, firstPort, WRONG_SECRET);
    awaitLinks(mgr(2, secondPort), node(4, "game"));
  }

  @Test
  void aRepeatedIdIsRefused() throws IOException {
    LinkedNode mgr = mgr(1, firstPort);
    LinkedNode holder = node(4, "game");
    awaitLinks(mgr, holder);
    expectRefusal(node(4, "game"), "the server id 4 is repeated");
    assertThat(mgr.view(4).address()).isEqualTo(holder.address());
  }

  @Test
  void aNodeWaitsForTheLinkOfItsLastRunToEnd() throws IOException {
    int bound = Ports.reserve();
    LinkedNode mgr = mgr(9, firstPort);
    try (Relay wire = new Relay(bound)) {
      LinkedNode last =
          node(
              4,
              "game",
              "cluster.port=" + bound,
              "cluster.address=127.0.0.1:" + wire.port(),
              "cluster.heartbeat=10m");
      awaitLinks(mgr, last);
      wire.loseReplies();

      LinkedNode next = node(4, "game");
      eventually(
          () ->
              assertThat(log)
                  .filteredOn(line -> line.contains(REFUSES + "the server id 4"))
                  .hasSizeGreaterThan(1));
      assertThat(next.registered).isNotDone();
      last.close();
      wire.cut();
      awaitLinks(mgr, next);
    }
  }

  @Test
  void aMgrWithARepeatedIdDoesNotRegisterItself() throws IOException {
    awaitLinks(mgr(1, firstPort));
    expectRefusal(mgr(1, secondPort), "the server id 1 is repeated");
  }

  @Test
  void aMgrRefusesAnotherVersion() throws IOException {
    mgr(1, firstPort);
    try (Socket newer = dialAnyone(firstPort)) {
      Greeting.Builder greeting = Greeting.newBuilder().setVersion(999);
      send(newer, "greeting", greeting.setChallenge(ByteString.copyFrom(new byte[32])).build());
      assertThat(receive(newer).getBody().toStringUtf8()).endsWith("and 999 are incompatible");
      assertThat(newer.getInputStream().read()).isEqualTo(-1);
    }
    awaitLog(REFUSES + "the link versions");
  }

  @Test
  void nothingIsReadBeforeTheProof() throws IOException {
    LinkedNode mgr = mgr(1, firstPort);
    try (Socket hasty = dialAnyone(firstPort)) {
      send(hasty, "beat", Greeting.getDefaultInstance());
      assertThat(receive(hasty).getMethod()).isEqualTo("refusal");
    }
    assertThat(mgr.events).isEmpty();
  }

  @Test
  void aMgrMustProveTheSecretToo() throws IOException {
    try (ServerSocket mock = listenAsStranger(firstPort)) {
      LinkedNode game = node(4, "game");
      try (Socket dialled = mock.accept()) {
        send(dialled, receive(dialled));
        send(dialled, receive(dialled));
        assertThat(receive(dialled).getMethod()).isEqualTo("refusal");
      }
      awaitLog(REFUSES + "the cluster.secret");
      assertThat(game.events).isEmpty();
    }
  }

  @Test
  void aRelayThatDecryptsIsRefusedAndGetsNoProofFromTheListener() throws IOException {
    LinkedNode mgr = mgr(1, firstPort);
    try (ServerSocket middle = listenAsStranger(0)) {
      LinkedNode game = node(4, "game", "cluster.mgr=['127.0.0.1:" + middle.getLocalPort() + "']");
      List<String> answers = new ArrayList<>();
      try (Socket toGame = middle.accept();
          Socket toMgr = dialAnyone(firstPort)) {
        for (int exchange = 0; exchange < 2; exchange++) {
          send(toMgr, receive(toGame));
          Packet answer = receive(toMgr);
          answers.add(answer.getMethod());
          send(toGame, answer);
        }
        assertThat(answers).containsExactly("greeting", "refusal");
        expectRefusal(game, "the cluster.secret");
      }
      assertThat(mgr.events).isEmpty();
    }
  }

  @Test
  void nothingCrossesInPlainText() throws IOException {
    LinkedNode mgr = mgr(1, firstPort);
    int port = Ports.reserve();
    try (Relay tap = new Relay(port)) {
      LinkedNode login =
          node(
              3,
              "login",
              "cluster.port=" + port,
              "cluster.address=127.0.0.1:" + tap.port(),
              "server.tag=a-telling-tag");
      LinkedNode gate = node(4, "gate");
      awaitLinks(mgr, login, gate);
      login.mesh.answer(SHOUT, word -> CompletableFuture.completedFuture(word + "!"));
      String password = "correct horse ".repeat(1000);

      assertThat(gate.mesh.ask(3, SHOUT, password).join()).isEqualTo(password + "!");
      assertThat(tap.carried())
          .hasSizeGreaterThan(2 * password.length())
          .doesNotContain("correct horse", "shout", "greeting", "proof", "a-telling-tag");
    }
  }

  @Test
  void aNodeWithoutTlsIsNamedInTheLog() throws IOException {
    mgr(1, firstPort);
    try (Socket older = Wire.connect(firstPort)) {
      send(older, "greeting", Greeting.newBuilder().setVersion(1).build());
      awaitLog("it doesn't speak as a node of this version");
    }
  }

  @Test
  void tlsLinksOnlyThoseWithATrustedCertificate() throws IOException {
    LinkedNode mgr = mgr(1, firstPort, tls(ours, ours));
    LinkedNode game = node(4, "game", tls(ours, ours));
    awaitLinks(mgr, game);
    mgr.mesh.answer(SHOUT, word -> CompletableFuture.completedFuture(word + "!"));
    String speech = "x".repeat(300_000);
    assertThat(game.mesh.ask(1, SHOUT, speech).join()).isEqualTo(speech + "!");

    LinkedNode plain = node(5, "game");
    awaitLog("cluster.tls must be on both nodes or on neither");
    plain.close();
    log.clear();
    LinkedNode untrusted = node(6, "game", tls(other, ours));
    awaitLog("certificate");
    assertThat(untrusted.registered).isNotDone();
    assertThat(mgr.events).containsExactly("up 4");
  }

  @Test
  void othersDialTheAdvertisedAddress() throws IOException {
    int bound = Ports.reserve();
    try (Relay door = new Relay(bound)) {
      String address = "127.0.0.1:" + door.port();
      LinkedNode mgr = mgr(1, firstPort);
      LinkedNode behind = node(3, "game", "cluster.port=" + bound, "cluster.address=" + address);
      LinkedNode gate = node(4, "gate");
      awaitLinks(mgr, behind, gate);
      assertThat(gate.view(3).address()).isEqualTo(address);

      CompletableFuture<Boolean> arrived = new CompletableFuture<>();
      behind.mesh.serve(SHOUT, (from, word, never) -> arrived.complete(true));
      CompletableFuture<String> open = gate.mesh.ask(3, SHOUT, "anyone?");
      arrived.join();
      door.cut();
      assertThat(open.handle((answer, failure) -> failure).join())
          .hasMessageContaining("can't be reached");
      door.mend(bound);
      eventually(() -> assertThat(gate.events).containsSubsequence("up 3", "down 3", "up 3"));
    }
  }

  @Test
  void aWrongAddressIsNamedInBothLogs() throws IOException {
    String wrong = "127.0.0.1:" + Ports.reserve();
    mgr(9, firstPort);
    LinkedNode lost = node(3, "game", "cluster.address=" + wrong);
    awaitLog("Node 3 gives its address as " + wrong + ", but nothing listens there");
    awaitLog("Node 9 answers, but doesn't dial back. Can it reach this node at " + wrong);
    assertThat(lost.registered).isNotDone();
  }

  private LinkedNode mgr(int id, int port, String... settings) throws IOException {
    return node(
        id,
        "mgr",
        Stream.concat(Stream.of("cluster.port=" + port), Stream.of(settings))
            .toArray(String[]::new));
  }

  private LinkedNode node(int id, String roles, String... settings) throws IOException {
    List<String> all = new ArrayList<>(List.of("server.id=" + id, "server.roles=[" + roles + "]"));
    all.add("cluster.mgr=['127.0.0.1:%d', '127.0.0.1:%d']".formatted(firstPort, secondPort));
    all.addAll(List.of(settings));
    LinkedNode node = new LinkedNode(all);
    nodes.add(node);
    return node;
  }

  private static String tls(SelfSigned own, SelfSigned trusted) {
    return "cluster.tls={certificate: '%s', key: '%s', trust: '%s'}"
        .formatted(own.certificate(), own.key(), trusted.certificate());
  }

  private static Socket dialAnyone(int port) throws IOException {
    SslContextBuilder anyone =
        SslContextBuilder.forClient().trustManager(InsecureTrustManagerFactory.INSTANCE);
    return Wire.connect(((JdkSslContext) anyone.build()).context().getSocketFactory(), port);
  }

  private static ServerSocket listenAsStranger(int port) throws IOException {
    SslContextBuilder own =
        SslContextBuilder.forServer(other.certificate().toFile(), other.key().toFile());
    return ((JdkSslContext) own.build())
        .context()
        .getServerSocketFactory()
        .createServerSocket(port, 1, InetAddress.getLoopbackAddress());
  }

  private static void awaitLinks(LinkedNode... all) {
    List<Integer> ids = Stream.of(all).map(node -> node.mesh.self).sorted().toList();
    for (LinkedNode node : all) {
      eventually(() -> assertThat(node.mesh.nodes.linked()).isEqualTo(ids));
      eventually(() -> assertThat(node.registered).isCompleted());
    }
  }

  private void expectRefusal(LinkedNode node, String why) {
    awaitLog(REFUSES + why);
    awaitLog(REFUSED + why);
    assertThatThrownBy(() -> node.registered.get(1, TimeUnit.MINUTES)).hasMessageContaining(why);
    assertThat(node.events).isEmpty();
  }

  private void awaitLog(String text) {
    eventually(() -> assertThat(log).anyMatch(line -> line.contains(text)));
  }

  private static void send(Socket socket, String method, MessageLite body) throws IOException {
    send(socket, Packet.newBuilder().setMethod(method).setBody(body.toByteString()).build());
  }

  private static void send(Socket socket, Packet packet) throws IOException {
    DataOutputStream out = new DataOutputStream(socket.getOutputStream());
    out.writeInt(packet.getSerializedSize());
    out.write(packet.toByteArray());
  }

  private static Packet receive(Socket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    return Packet.parseFrom(in.readNBytes(in.readInt()));
  }
}
