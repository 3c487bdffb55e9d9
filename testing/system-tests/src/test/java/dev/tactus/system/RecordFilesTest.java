package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.RecordProto;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The record tools on other programs' files, with no node. */
class RecordFilesTest {
  private static final Path SAMPLES =
      TactusCommand.HOME.resolve("plugin-api/src/test/resources/dev/tactus/spi/record");

  @TempDir Path folder;

  private TactusCommand.Result record(String... arguments) throws IOException {
    List<String> line = Stream.concat(Stream.of("record"), Stream.of(arguments)).toList();
    return new TactusCommand(folder, Map.of("JDK_JAVA_OPTIONS", "-Xmx48m"), line).finish();
  }

  private String write(String name, Frame... frames) throws IOException {
    ByteString bytes = ByteString.copyFrom(Stream.of(frames).map(Frame::bytes).toList());
    return Files.write(folder.resolve(name), bytes.toByteArray()).toString();
  }

  private static Frame text(int seconds, String text) {
    return new Frame(100, seconds, ByteString.copyFromUtf8(text));
  }

  private static byte[] head(int length) {
    return RecordProto.RecordHead.newBuilder()
        .setCmd(7)
        .setLen(length)
        .setTimeOffect(0)
        .build()
        .toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"match", "start-cmd-0", "torn-head", "torn-body"})
  void showGivesEveryWholeFrameOfACppWriterAndNamesTheDamage(String name) throws IOException {
    Path file = SAMPLES.resolve(name + ".rec");
    byte[] bytes = Files.readAllBytes(file);
    TactusCommand.Result shown = record("show", "--json", file.toString());

    List<String> heads = new ArrayList<>();
    int end = 0;
    for (String line : shown.out().lines().toList()) {
      JsonNode frame = new ObjectMapper().readTree(line);
      heads.add(frame.get("cmd") + " " + frame.get("len") + " " + frame.get("time_offset"));
      int start = end + Frame.HEAD_BYTES;
      end = start + frame.get("len").asInt();
      assertThat(frame.get("data").binaryValue()).isEqualTo(Arrays.copyOfRange(bytes, start, end));
    }
    assertThat(heads).isEqualTo(Files.readAllLines(SAMPLES.resolve(name + ".frames")));
    assertThat(shown.status()).isEqualTo(name.startsWith("torn") ? 1 : 0);
    assertThat(shown.err().contains("damage at byte " + end)).isEqualTo(name.startsWith("torn"));
  }

  @Test
  void aRecordsTextCannotDriveTheTerminal() throws IOException {
    String file = write("text.rec", text(61, "hi\n\u009b2J\u202e"), text(62, "\u001b[2J"));
    assertThat(record("show", file).out().lines().skip(1))
        .satisfiesExactly(
            row -> assertThat(row).contains("1:01").endsWith("hi\\u000a\\u009b2J\\u202e"),
            row -> assertThat(row).endsWith("1b 5b 32 4a"));
  }

  @Test
  void aFileLargerThanTheHeapIsStreamedAndAWildLengthIsDamage() throws IOException {
    int frames = 200;
    int length = 1 << 20;
    try (RandomAccessFile sparse =
        new RandomAccessFile(folder.resolve("large.rec").toFile(), "rw")) {
      for (int i = 0; i < frames; i++) {
        sparse.write(head(length));
        sparse.seek(sparse.getFilePointer() + length);
      }
      sparse.write(head(-1));
    }
    TactusCommand.Result shown = record("show", "large.rec");
    assertThat(shown.out()).hasLineCount(1 + frames);
    assertThat(shown.err()).contains("damage at byte " + frames * (Frame.HEAD_BYTES + length));
    assertThat(shown.status()).isEqualTo(1);

    try (ServerSocket sink = listen()) {
      TactusCommand.Result load =
          record(
              "load",
              "large.rec",
              "--bots=1",
              "--duration=100ms",
              addressOf(sink),
              "--framing=be16");
      assertThat(load.err())
          .contains("the memory for messages is full", "only over TCP with pack framing");
      assertThat(load.status()).isEqualTo(2);
    }
  }

  @Test
  void showEndsQuietlyWhenItsReaderHasGone() throws IOException {
    write("long.rec", Collections.nCopies(20_000, text(0, "row")).toArray(Frame[]::new));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String jar = TactusCommand.HOME.resolve("server-core/cli/target/server-core.jar").toString();
    Process show =
        new ProcessBuilder(java, "-jar", jar, "record", "show", "long.rec")
            .directory(folder.toFile())
            .start();
    show.getInputStream().close();
    assertThat(show.getErrorStream()).isEmpty();
    assertThat(show.onExit().join().exitValue()).isZero();
  }

  @Test
  void loadSendsAForeignRecordsDataAsPackFramesAndLoops() throws IOException {
    String file = write("other.rec", text(0, "one"), text(1, ""), text(2, "three"));
    try (ServerSocket sink = listen()) {
      TactusCommand.Result load =
          record(
              "load", file, "--bots=1", "--speed=50", "--duration=1s", addressOf(sink), "--json");
      assertThat(load.status()).as(load.err()).isZero();
      assertThat(load.err()).contains("frames with no data");

      List<String> received = new ArrayList<>();
      try (Socket bot = sink.accept()) {
        DataInputStream input =
            new DataInputStream(new ByteArrayInputStream(bot.getInputStream().readAllBytes()));
        while (input.available() > 0) {
          received.add(new String(input.readNBytes(Integer.reverseBytes(input.readInt())), UTF_8));
        }
      }
      // A round takes 60 ms at this speed.
      assertThat(received).startsWith("one", "three", "one").hasSizeLessThanOrEqualTo(34);
      assertThat(new ObjectMapper().readTree(load.out()).get("succeeded").asInt())
          .isEqualTo(received.size());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--bots=0", "--speed=NaN", "--duration=25h", "--address=127.0.0.1"})
  void loadNamesAFlagThatIsWrong(String flag) throws IOException {
    TactusCommand.Result load = record("load", write("empty.rec"), flag);
    assertThat(load.err()).contains(flag.substring(0, flag.indexOf('=')) + " must be");
    assertThat(load.status()).isEqualTo(2);
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  }

  private static String addressOf(ServerSocket socket) {
    return "--address=127.0.0.1:" + socket.getLocalPort();
  }
}
