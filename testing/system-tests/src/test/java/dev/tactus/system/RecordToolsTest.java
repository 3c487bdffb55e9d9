package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The record tools, each in a JVM of its own, on the records of a node that is running. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RecordToolsTest {
  private static final int PAY = 1;
  private static final int END = 2;

  private ServerProcess server;
  private Path finished;
  private Path running;
  private String bobsId;

  @BeforeAll
  void playTwoMatches(@TempDir Path folder) throws IOException {
    server = new ServerProcess(folder);
    till(1).writeTo(server.dropIn());
    server.start();
    try (WireClient ann = WireClient.pack(server.tcpPort());
        WireClient bob = WireClient.pack(server.tcpPort())) {
      login(ann, "ann");
      bobsId = login(bob, "bob");
      String room = join(ann, "ann");
      join(bob, "bob");
      ann.request(1003, PAY, 0);
      bob.request(1003, PAY, 7);
      ann.request(1003, END);
      finished = server.dataDir().resolve("records/till-" + room + ".rec");
      await().atMost(TactusCommand.PATIENCE).until(() -> Files.exists(finished));
      running = finished.resolveSibling("tmp_" + join(ann, "ann") + "_tmp");
      ann.request(1003, PAY, 0);
      running = Files.copy(running, folder.resolve(running.getFileName()));
    }
  }

  @AfterAll
  void stop() {
    server.close();
  }

  private static PluginJars till(int rate) throws IOException {
    try (InputStream java = RecordToolsTest.class.getResourceAsStream("/plugins/Till.java")) {
      return PluginJars.plugin("till")
          .source(new String(java.readAllBytes(), UTF_8).replace("RATE = 1", "RATE = " + rate));
    }
  }

  private static String login(WireClient client, String name) throws IOException {
    return client
        .request(1001, 2, Map.of("method", "guest", "device", "the test device of " + name))
        .at("/data/player")
        .asText();
  }

  private static String join(WireClient client, String name) throws IOException {
    return client
        .request(
            1002,
            1,
            Map.of(
                "kind",
                "till",
                "options",
                Map.of("currency", "gold"),
                "join",
                Map.of("name", name)))
        .at("/data/room")
        .asText();
  }

  private TactusCommand.Result record(Object... arguments) throws IOException {
    return server.run(
        Stream.concat(Stream.of("record"), Stream.of(arguments).map(String::valueOf))
            .toArray(String[]::new));
  }

  /** A finished match, a running one in mid-write, a damaged one and another program's. */
  private Path mixed(Path folder) throws IOException {
    Files.copy(finished, folder.resolve("whole.rec"));
    Files.write(
        Files.copy(running, folder.resolve(running.getFileName())),
        new byte[] {0x0D, 0x67},
        StandardOpenOption.APPEND);
    byte[] bytes = Files.readAllBytes(finished);
    Files.write(folder.resolve("cut.rec"), Arrays.copyOf(bytes, bytes.length - 3));
    Files.write(
        folder.resolve("other.rec"),
        new Frame(0, 0, ByteString.copyFromUtf8("hello")).bytes().toByteArray());
    return folder;
  }

  private static List<JsonNode> lines(TactusCommand.Result result) throws IOException {
    return new ObjectMapper()
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(result.out())
        .readAll();
  }

  @Test
  void showDecodesTactusFrames(@TempDir Path folder) throws IOException {
    assertThat(TactusCommand.run(folder, "record", "show", finished.toString()).out())
        .containsSubsequence(
            "start of till",
            bobsId + " joins {\"name\":\"bob\"}",
            bobsId + " says 1 7",
            "end at tick");
  }

  @Test
  void listGoesOnPastDamageAndFilters(@TempDir Path folder) throws IOException {
    TactusCommand.Result all = record("list", mixed(folder), "--json");
    assertThat(lines(all))
        .map(line -> line.get("state").asText())
        .containsExactly("damaged", "finished", "running", "foreign");
    assertThat(all.err()).contains("cut.rec: damage at byte");
    assertThat(all.status()).isEqualTo(1);

    LocalDate day =
        LocalDate.ofInstant(
            Instant.parse(lines(all).get(0).get("started").asText()), ZoneOffset.UTC);
    TactusCommand.Result bobs = record("list", "--kind=till", "--player", bobsId, "--date", day);
    assertThat(bobs.out()).hasLineCount(2).contains(finished.getFileName().toString());
    assertThat(bobs.status()).isZero();
    assertThat(record("list", "--kind=arena", "--json").out()).isEmpty();
    assertThat(record("list", "--until", day.minusDays(1) + "T23:59", "--json").out()).isEmpty();
  }

  @Test
  void verifyJudgesEachFileOfAFolder(@TempDir Path folder) throws IOException {
    TactusCommand.Result verified = record("verify", mixed(folder));
    assertThat(verified.out().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("cut.rec: can't be verified: damage at byte"),
            line ->
                assertThat(line)
                    .contains("other.rec: can't be verified: it doesn't begin as a Tactus"),
            line -> assertThat(line).contains("_tmp: the same for", "so far"),
            line -> assertThat(line).contains("whole.rec: the same for"),
            line ->
                assertThat(line).isEqualTo("Of 4: 2 the same, 0 different, 2 unusable, 0 skipped"));
    assertThat(verified.status()).isEqualTo(1);
  }

  @Test
  void onlyARunningMatchsRecordMayEndBeforeItsClosing(@TempDir Path folder) throws IOException {
    Path damaged = Files.createDirectory(folder.resolve("damaged"));
    Files.copy(running, damaged.resolve(running.getFileName()));
    Files.createFile(damaged.resolve("empty.rec"));
    try (Frames frames = new RecordFile(finished);
        OutputStream cut = Files.newOutputStream(damaged.resolve("cut.rec"))) {
      for (Frame frame = frames.next(); frame.cmd() != Frame.END; frame = frames.next()) {
        frame.bytes().writeTo(cut);
      }
    }

    TactusCommand.Result verified = record("verify", damaged);

    assertThat(verified.out())
        .contains(
            "cut.rec: can't be verified: it is cut short",
            "_tmp: can't be verified: it is cut short",
            "0 the same, 0 different, 3 unusable");
    assertThat(verified.status()).isEqualTo(1);
  }

  @Test
  void aChangedBuildDiffersAtTheFirstStepThatItChanges(@TempDir Path folder) throws IOException {
    Path changed = till(2).writeTo(folder);
    assertThat(record("verify", running, "--build", changed).status()).isZero();

    TactusCommand.Result verified = record("verify", finished, "--build", changed);
    assertThat(verified.out())
        .containsOnlyOnce("tick ")
        .contains("differs at tick 4:", bobsId, "\"7\"", "the wall clock");
    assertThat(verified.status()).isEqualTo(1);
    assertThat(record("verify", finished, "--build", finished).status()).isEqualTo(2);
  }

  @Test
  void verifyNamesAMissingBuildAndWritesNothing(@TempDir Path folder) throws IOException {
    ServerProcess elsewhere = new ServerProcess(folder);
    TactusCommand.Result verified = elsewhere.run("record", "verify", finished.toString());
    assertThat(verified.out()).contains("its build of till", "is not in");
    assertThat(verified.status()).isEqualTo(1);

    Files.copy(server.dropIn().resolve("till.jar"), elsewhere.dropIn().resolve("till.jar"));
    assertThat(elsewhere.run("record", "verify", finished.toString()).status()).isZero();
    assertThat(elsewhere.dataDir()).doesNotExist();
  }

  @Test
  void aMatchLargerThanTheHeapIsVerifiedAndListed(@TempDir Path folder) throws IOException {
    Frame filler = new Frame(7, 0, ByteString.copyFrom(new byte[1 << 20]));
    try (Frames frames = new RecordFile(finished);
        OutputStream large = Files.newOutputStream(folder.resolve("large.rec"))) {
      for (Frame frame = frames.next(); frame != null; frame = frames.next()) {
        frame.bytes().writeTo(large);
        for (int i = 0; i < 16 && frame.cmd() != Frame.END; i++) {
          filler.bytes().writeTo(large);
        }
      }
    }
    assertThat(Files.size(folder.resolve("large.rec"))).isGreaterThan(100 << 20);
    ServerProcess small =
        new ServerProcess(folder)
            .set("data_dir", server.dataDir())
            .env("JDK_JAVA_OPTIONS", "-Xmx48m");
    assertThat(small.run("record", "verify", "large.rec").status()).isZero();
    assertThat(small.run("record", "list", ".").out()).contains("finished", bobsId);
  }

  @Test
  void botsPlayTheRecordAgainInRoomsOfTheirOwn(@TempDir Path folder) throws IOException {
    try (ServerProcess loaded = new ServerProcess(folder)) {
      Files.copy(server.dropIn().resolve("till.jar"), loaded.dropIn().resolve("till.jar"));
      loaded.start();
      String[] load = {
        "record",
        "load",
        finished.toString(),
        "--bots=4",
        "--duration=3s",
        "--json",
        "--address=127.0.0.1:" + loaded.tcpPort()
      };
      TactusCommand.Result result = TactusCommand.run(folder, load);
      assertThat(result.status()).as(result.out() + result.err()).isZero();
      JsonNode report = lines(result).get(0);
      assertThat(report.get("joins").asInt()).as("more than one round").isGreaterThan(4);
      assertThat(report.get("succeeded").asInt()).isGreaterThan(4);
      assertThat(report.at("/latency_ms/p99").asDouble()).isPositive();

      JsonNode match =
          lines(loaded.run("record", "list", "--json")).stream()
              .filter(
                  line ->
                      line.get("reason").asText().equals("finished")
                          && line.get("players").size() == 2)
              .findFirst()
              .orElseThrow();
      assertThat(TactusCommand.run(folder, "record", "show", match.get("file").asText()).out())
          .containsSubsequence(
              "{\"currency\":\"gold\"}", "joins {\"name\":\"ann\"}", "joins {\"name\":\"bob\"}")
          .contains("says 1 0", "says 2");
    }
  }
}
