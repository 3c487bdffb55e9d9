package dev.tactus.recorder;

import static dev.tactus.recorder.SteppedNode.KEEP_ALL;
import static dev.tactus.recorder.SteppedNode.frame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.RecordProto.RecordPkg;
import dev.tactus.spi.record.RecordProto.RecordReq;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordServerTest {
  private static final int FLAG = 0x169;
  private static final Frame FIRST = frame(0, "first");
  private static final Frame MOVE = new Frame(-2, 7, ByteString.copyFromUtf8("move"));

  private SteppedNode node;
  private FileRecorder recorder;

  @BeforeEach
  void boot(@TempDir Path dataDir) throws IOException {
    node = new SteppedNode(dataDir);
    node.settings = listeningOn(0);
    recorder = node.boot();
  }

  @AfterEach
  void close() {
    recorder.close();
  }

  private static Settings listeningOn(int port) {
    return new Settings(
        true, 4, KEEP_ALL, new Settings.Server(true, "127.0.0.1", port, FLAG, 1024, 2, 2));
  }

  private int port() {
    String line =
        node.logged().stream()
            .filter(text -> text.contains("listens on"))
            .reduce((older, newer) -> newer)
            .orElseThrow();
    return Integer.parseInt(line.substring(line.lastIndexOf(':') + 1));
  }

  private Socket connect() throws IOException {
    return new Socket(InetAddress.getLoopbackAddress(), port());
  }

  private static RecordReq.Builder request(long gameId, Frame frame) {
    return RecordReq.newBuilder()
        .setGameId(gameId)
        .setPkg(
            RecordPkg.newBuilder()
                .setCmd(frame.cmd())
                .setTimeOfffect(frame.seconds())
                .setFragmentData(frame.data()));
  }

  private static byte[] pack(int flag, int length, byte[] body) {
    return ByteBuffer.allocate(4 + body.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(flag << 22 | length)
        .put(body)
        .array();
  }

  private static void send(Socket socket, RecordReq.Builder request) throws IOException {
    byte[] body = request.build().toByteArray();
    socket.getOutputStream().write(pack(FLAG, body.length, body));
  }

  private List<Frame> awaitRecord(String name) throws IOException {
    await().until(() -> Files.exists(node.file("external/" + name)));
    return node.frames("external/" + name);
  }

  private void awaitLog(String part) {
    await().untilAsserted(() -> assertThat(node.logged()).anyMatch(line -> line.contains(part)));
  }

  @Test
  void writesInterleavedGamesAndTakesTheNameFromAnyMessage() throws IOException {
    try (Socket socket = connect()) {
      send(socket, request(1, FIRST).setRecordName("../one"));
      send(socket, request(2, FIRST));
      send(socket, request(-1, FIRST));
      send(socket, request(4, FIRST));
      send(socket, request(1, MOVE).setFinish(true));
      send(socket, request(2, MOVE));
      send(socket, RecordReq.newBuilder().setGameId(2).setRecordName("two").setFinish(true));
      send(socket, request(4, MOVE).setFinish(true));
    }
    for (String name : List.of("4.rec", "two.rec", "_._one.rec")) {
      assertThat(awaitRecord(name)).containsExactly(FIRST, MOVE);
    }
    assertThat(node.frames("external/tmp_18446744073709551615_tmp")).containsExactly(FIRST);
    assertThat(recorder.unfinished()).isEmpty();
  }

  @Test
  void afterARestartATornFileGoesOnAndARuinedOneIsKept() throws IOException {
    try (Socket socket = connect()) {
      send(socket, request(1, FIRST));
      send(socket, request(9, FIRST).setFinish(true));
      awaitRecord("9.rec");
      recorder.close();
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
    Files.write(
        node.file("external/tmp_1_tmp"),
        MOVE.bytes().substring(0, 17).toByteArray(),
        StandardOpenOption.APPEND);
    Files.writeString(node.file("external/tmp_2_tmp"), "this is no record at all");
    node.settings = listeningOn(port());
    recorder = node.boot();
    try (Socket socket = connect()) {
      send(socket, request(1, MOVE).setFinish(true));
      send(socket, request(2, MOVE).setFinish(true));
    }

    assertThat(awaitRecord("1.rec")).containsExactly(FIRST, MOVE);
    assertThat(awaitRecord("2.rec")).containsExactly(MOVE);
    assertThat(node.file("external/damaged/tmp_2_tmp")).hasContent("this is no record at all");
  }

  @ParameterizedTest
  @CsvSource({"361,0,not 0", "361,1025,not 1025", "5,10,its flag is 5", "361,10,inside a message"})
  void badFramingClosesTheConnection(int flag, int length, String cause) throws IOException {
    try (Socket socket = connect()) {
      socket.getOutputStream().write(pack(flag, length, new byte[0]));
      socket.shutdownOutput();
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
    awaitLog(cause);
  }

  @Test
  void aBadMessageCostsNoOtherGameItsFrames() throws IOException {
    try (Socket socket = connect()) {
      socket.getOutputStream().write(pack(FLAG, 1, new byte[] {-1}));
      send(socket, request(0, FIRST).clearGameId());
      send(socket, RecordReq.newBuilder().setGameId(5).setFinish(true));
      send(socket, request(1, FIRST).setFinish(true));
    }
    assertThat(awaitRecord("1.rec")).containsExactly(FIRST);
    assertThat(node.names("external")).containsExactly("1.rec");
    awaitLog("no RecordReq");
    awaitLog("Game 5 was finished, but has no record");
  }

  @Test
  void aWriterPastTheLimitWaitsItsTurn() throws IOException {
    try (Socket first = connect();
        Socket second = connect();
        Socket third = connect()) {
      send(third, request(3, FIRST).setFinish(true));
      awaitLog("max_connections");
      send(second, request(2, FIRST).setFinish(true));
      awaitRecord("2.rec");
      assertThat(node.names("external")).containsExactly("2.rec");

      first.shutdownOutput();
      assertThat(awaitRecord("3.rec")).containsExactly(FIRST);
    }
  }

  @Test
  void aFailingDiskHoldsWritersBackAndLosesNothing() throws IOException {
    Files.createFile(node.file("external"));
    try (Socket socket = connect()) {
      send(socket, request(1, FIRST));
      send(socket, request(1, MOVE).setFinish(true));
    }
    awaitLog("can't write a record");
    Files.delete(node.file("external"));

    assertThat(awaitRecord("1.rec")).containsExactly(FIRST, MOVE);
  }

  @Test
  void aTakenPortStopsTheBootOnlyOfANodeWithTheRole() throws IOException {
    node.settings = listeningOn(port());
    assertThatIOException()
        .isThrownBy(node::boot)
        .withMessageContaining("can't listen on 127.0.0.1:" + port());

    node.hasRecordRole = false;
    node.boot().close();
    awaitLog("stays off");
  }
}
