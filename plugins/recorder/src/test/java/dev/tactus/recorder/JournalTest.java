package dev.tactus.recorder;

import static dev.tactus.recorder.SteppedNode.all;
import static dev.tactus.recorder.SteppedNode.frame;
import static dev.tactus.recorder.SteppedNode.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  private static final Frame STEP = frame(871, "step");
  private static final Frame END = frame(Frame.END, "end");

  private SteppedNode node;
  private FileRecorder journal;

  @BeforeEach
  void boot(@TempDir Path dataDir) throws IOException {
    node = new SteppedNode(dataDir);
    journal = node.boot();
  }

  @AfterEach
  void close() {
    journal.close();
  }

  private void begin(long gameId) {
    node.run(journal.append(gameId, List.of(start(gameId), STEP), false));
  }

  private void restart() throws IOException {
    journal.close();
    journal = node.boot();
  }

  @Test
  void writesWhatProtobufWouldAndRenamesAtTheEnd() throws IOException {
    byte[] big = new byte[300_000];
    new Random(1).nextBytes(big);
    List<Frame> frames =
        List.of(start(7), new Frame(-5, -1, ByteString.copyFrom(big)), frame(1, ""), END);
    node.run(journal.append(7, frames, true));
    assertThat(journal.unfinished()).containsExactly(7L);
    assertThat(node.names("")).containsExactly("tmp_7_tmp");

    node.run(journal.finish(7, "duel-7"));

    assertThat(journal.unfinished()).isEmpty();
    assertThat(node.file("duel-7.rec"))
        .hasBinaryContent(
            ByteString.copyFrom(frames.stream().map(Frame::bytes).toList()).toByteArray());
    assertThat(all(journal.read(7))).isEqualTo(frames);
  }

  @Test
  void resumesAfterATornTail() throws IOException {
    begin(1);
    Files.write(node.file("tmp_1_tmp"), new byte[] {0x0D, 1}, StandardOpenOption.APPEND);
    restart();
    journal.resume(1, start(1).size() + STEP.size());
    node.run(journal.append(1, List.of(END), false));

    assertThat(all(journal.read(1))).containsExactly(start(1), STEP, END);
    assertThatIOException().isThrownBy(() -> journal.resume(1, 9999)).withMessageContaining("9999");
  }

  @Test
  void aStartNeverOverwritesAndOtherFramesNeverCreate() throws IOException {
    begin(1);
    assertThatThrownBy(() -> begin(1)).hasCauseInstanceOf(FileAlreadyExistsException.class);
    assertThatThrownBy(() -> node.run(journal.append(2, List.of(STEP), false)))
        .hasCauseInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> node.run(journal.finish(2, "x")))
        .hasCauseInstanceOf(NoSuchFileException.class);

    assertThat(node.names("")).containsExactly("tmp_1_tmp");
    assertThat(node.frames("tmp_1_tmp")).containsExactly(start(1), STEP);
  }

  @Test
  void aTakenNameGetsASuffix() throws IOException {
    Files.writeString(node.file("final-2.rec"), "mine");
    for (long id = 1; id <= 3; id++) {
      begin(id);
      node.run(journal.finish(id, "final"));
    }
    assertThat(node.names(""))
        .containsExactlyInAnyOrder("final.rec", "final-2.rec", "final-2-2.rec", "final-3.rec");
    assertThat(node.file("final-2.rec")).hasContent("mine");
  }

  @Test
  void oneTaskWritesABatchAndPlainAppendsDoNotWaitForASync() {
    var durable = journal.append(1, List.of(start(1)), true);
    var plain = journal.append(2, List.of(start(2)), false);
    assertThat(node.queuedTasks()).isOne();
    node.step();
    assertThat(plain).isCompleted();
    assertThat(durable).isNotDone();
    node.step();
    assertThat(durable).isCompleted();
  }

  @Test
  void dirtyFilesShareOneTimerThatStopsWhenTheyAreClean() {
    begin(1);
    begin(2);
    assertThat(node.timers()).isOne();
    node.advance(Duration.ofSeconds(1));
    assertThat(node.timers()).isZero();
    assertThat(node.logged()).isEmpty();
  }

  @Test
  void closeDropsWhatItHasNotAccepted() throws IOException {
    begin(1);
    begin(2);
    var unsynced = journal.append(1, List.of(END), true);
    node.step();
    var unwritten = journal.append(2, List.of(END), false);
    journal.close();
    node.settle();

    assertThat(unsynced).isCompletedExceptionally();
    assertThat(unwritten).isCompletedExceptionally();
    assertThat(journal.finish(1, "late")).isCompletedExceptionally();
    assertThat(node.frames("tmp_1_tmp")).containsExactly(start(1), STEP);
    assertThat(node.frames("tmp_2_tmp")).containsExactly(start(2), STEP);
  }

  @Test
  void aRollKeepsEveryPartAndReadFindsTheLatest() throws IOException {
    begin(1);
    for (int part = 2; part <= 6; part++) {
      node.run(journal.roll(1, "long", END, List.of(start(1), frame(872, "part " + part))));
    }
    node.run(journal.append(1, List.of(STEP), false));
    node.run(journal.finish(1, "long"));
    restart();

    assertThat(node.names("")).hasSize(6);
    assertThat(node.frames("long.rec")).containsExactly(start(1), STEP, END);
    assertThat(all(journal.read(1))).containsExactly(start(1), frame(872, "part 6"), STEP);
  }

  @Test
  void aRollCutShortIsUndoneOrCompleted() throws IOException {
    int length = start(1).size() + STEP.size();
    begin(1);
    node.run(journal.append(1, List.of(END), false));
    Files.write(node.file("next_1_" + length), start(1).bytes().toByteArray());
    Files.write(node.file("next_2_" + length), start(2).bytes().toByteArray());
    restart();

    assertThat(journal.unfinished()).containsExactly(1L, 2L);
    assertThat(node.names("")).containsExactly("tmp_1_tmp", "tmp_2_tmp");
    assertThat(all(journal.read(1))).containsExactly(start(1), STEP);
    assertThat(all(journal.read(2))).containsExactly(start(2));
  }

  @Test
  void finishedRecordsAreReadOnlyOnDemandAndOnce() throws IOException {
    for (long id = 1; id <= 20; id++) {
      begin(id);
      node.run(journal.finish(id, "match"));
    }
    restart();
    assertThat(journal.unfinished()).isEmpty();
    assertThat(node.startsRead).isZero();

    assertThat(all(journal.read(13))).startsWith(start(13));
    assertThatThrownBy(() -> journal.read(99))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessageContaining("match 99");
    assertThat(node.startsRead).isEqualTo(20);
  }

  @Test
  void readFollowsAnOperatorsRenameAndIgnoresAReusedName() throws IOException {
    begin(1);
    node.run(journal.finish(1, "final"));
    Files.move(node.file("final.rec"), node.file("best.rec"));
    begin(2);
    node.run(journal.finish(2, "final"));

    assertThat(all(journal.read(1))).startsWith(start(1));
    assertThat(all(journal.read(2))).startsWith(start(2));
  }

  @Test
  void setAsideNeverOverwrites() throws IOException {
    begin(1);
    String first = journal.setAside(1);
    begin(1);

    assertThat(journal.setAside(1)).isNotEqualTo(first);
    assertThat(Path.of(first)).isEqualTo(node.file("damaged/tmp_1_tmp"));
    assertThat(node.names("damaged")).hasSize(2);
    assertThat(journal.unfinished()).isEmpty();
  }

  @Test
  void strayFilesAreNotMatches() throws IOException {
    for (String name :
        List.of("tmp_x_tmp", "tmp_07_tmp", "tmp_1_tmp.rec", "tmp_99999999999999999999_tmp")) {
      Files.createFile(node.file(name));
    }
    begin(-1);
    assertThat(journal.unfinished()).containsExactly(-1L);
  }

  @Test
  void forEachStartMissesNoRecordThatMovesMeanwhile() throws IOException {
    for (long id = 1; id <= 6; id++) {
      begin(id);
    }
    node.run(journal.finish(5, "five"));
    journal.setAside(6);
    Files.writeString(node.file("junk.rec"), "this is no record at all");
    Files.createDirectory(node.file("folder.rec"));

    Set<Frame> starts = new HashSet<>();
    journal.forEachStart(
        first -> {
          if (starts.isEmpty()) {
            node.run(journal.finish(2, "two"));
            node.run(journal.roll(3, "three", END, List.of(start(33))));
            assertThatCode(() -> journal.setAside(4)).doesNotThrowAnyException();
          }
          starts.add(first);
        });

    assertThat(starts)
        .containsExactlyInAnyOrder(
            start(1), start(2), start(3), start(33), start(4), start(5), start(6));
  }
}
