package dev.tactus.recorder;

import static dev.tactus.recorder.SteppedNode.frame;
import static dev.tactus.recorder.SteppedNode.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class FailingDiskTest {
  private static final Frame STEP = frame(871, "step");
  private static final Frame END = frame(Frame.END, "end");

  @TempDir Path dataDir;

  @Test
  void aFileInTheFoldersPlaceStopsTheBoot() throws IOException {
    Files.createFile(dataDir.resolve("records"));
    assertThatIOException()
        .isThrownBy(new SteppedNode(dataDir)::boot)
        .withMessageStartingWith("Can't keep records in " + dataDir);
  }

  @Test
  void failuresAreLoggedSeldomAndRetriesWorkOnceTheFolderIsBack() throws IOException {
    SteppedNode node = new SteppedNode(dataDir);
    FileRecorder journal = node.boot();
    node.run(journal.append(1, List.of(start(1)), true));
    Path away = Files.move(node.file(""), dataDir.resolve("away"));
    Files.createFile(node.file(""));

    // The open file takes the write, and then the sync fails, and so does the cut.
    assertThatThrownBy(() -> node.run(journal.append(1, List.of(STEP), true)))
        .hasMessageContaining("Not a directory");
    assertThatThrownBy(() -> node.run(journal.finish(1, "one")))
        .hasMessageContaining("Not a directory");
    assertThatThrownBy(() -> node.run(journal.append(2, List.of(start(2)), false)))
        .hasMessageContaining("Not a directory");
    assertThat(node.logged()).singleElement().asString().contains("tmp_1_tmp", "Not a directory");
    node.advance(Duration.ofSeconds(10));
    assertThatThrownBy(() -> node.run(journal.finish(1, "one")))
        .hasMessageContaining("Not a directory");
    assertThat(node.logged()).hasSize(2).last().asString().contains("and 2 more");

    Files.delete(node.file(""));
    Files.move(away, node.file(""));
    node.run(journal.append(1, List.of(STEP), true));
    node.run(journal.finish(1, "one"));
    node.run(journal.append(2, List.of(start(2)), false));
    journal.close();
    assertThat(node.frames("one.rec")).containsExactly(start(1), STEP);
    assertThat(node.frames("tmp_2_tmp")).containsExactly(start(2));
  }

  @Test
  void writesThatStopHalfWayAreTakenBack() throws Exception {
    Path output = dataDir.resolve("output");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder limited =
        new ProcessBuilder(
            "bash",
            "-c",
            "ulimit -f 64 && exec \"$@\"",
            "bash",
            java,
            "-cp",
            System.getProperty("java.class.path"),
            UnderLimit.class.getName(),
            dataDir.toString());
    limited.environment().put("LC_ALL", "C");
    int status =
        limited.redirectErrorStream(true).redirectOutput(output.toFile()).start().waitFor();

    assertThat(status).as(Files.readString(output)).isZero();
    SteppedNode node = new SteppedNode(dataDir);
    assertThat(node.names("")).containsExactly("Zo%C3%AB.rec");
    assertThat(node.frames("Zo%C3%AB.rec")).containsExactly(start(1), STEP, END);
  }

  /** Runs in a process whose files can't pass 64 KiB, and whose file names can only be ASCII. */
  static final class UnderLimit {
    public static void main(String[] args) throws IOException {
      SteppedNode node = new SteppedNode(Path.of(args[0]));
      FileRecorder journal = node.boot();
      Frame huge = frame(871, "x".repeat(100_000));

      assertTooLarge(node, journal.append(1, List.of(start(1), huge), false));
      assertThat(journal.unfinished()).isEmpty();
      node.run(journal.append(1, List.of(start(1)), false));
      assertTooLarge(node, journal.append(1, List.of(STEP, huge), false));
      assertThat(node.frames("tmp_1_tmp")).containsExactly(start(1));
      node.run(journal.append(1, List.of(STEP), false));
      assertTooLarge(node, journal.roll(1, "part", END, List.of(start(1), huge)));
      assertTooLarge(node, journal.roll(1, "part", huge, List.of(start(1))));
      node.run(journal.append(1, List.of(END), true));
      node.run(journal.finish(1, "Zoë"));
    }

    private static void assertTooLarge(SteppedNode node, CompletionStage<Void> stage) {
      assertThatThrownBy(() -> node.run(stage)).hasRootCauseMessage("File too large");
    }
  }
}
