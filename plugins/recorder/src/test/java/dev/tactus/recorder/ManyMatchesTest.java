package dev.tactus.recorder;

import static dev.tactus.recorder.SteppedNode.all;
import static dev.tactus.recorder.SteppedNode.frame;
import static dev.tactus.recorder.SteppedNode.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tactus.spi.record.Frame;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ManyMatchesTest {
  @TempDir Path dataDir;

  @Test
  void matchesOnRealThreadsKeepTheirOwnFramesInOrder() throws IOException {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    SteppedNode node = new SteppedNode(dataDir);
    node.blocking = pool;
    FileRecorder journal = node.boot();
    Map<Long, List<Frame>> expected = new HashMap<>();
    List<CompletionStage<Void>> matches = new ArrayList<>();
    for (long match = 1; match <= 30; match++) {
      long id = match;
      List<Frame> frames = new ArrayList<>(List.of(start(id)));
      CompletionStage<Void> stage = journal.append(id, frames, false);
      for (int step = 1; step <= 100; step++) {
        Frame frame = frame(871, id + "/" + step);
        boolean sync = step % 40 == 0;
        frames.add(frame);
        stage = stage.thenComposeAsync(done -> journal.append(id, List.of(frame), sync), pool);
      }
      matches.add(stage.thenCompose(done -> journal.finish(id, "same")));
      expected.put(id, frames);
    }
    matches.forEach(match -> match.toCompletableFuture().join());
    pool.shutdown();

    for (long id : expected.keySet()) {
      assertThat(all(journal.read(id))).isEqualTo(expected.get(id));
    }
    journal.close();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void openFilesAreBounded() throws IOException {
    SteppedNode node = new SteppedNode(dataDir);
    FileRecorder journal = node.boot();
    for (long id = 1; id <= 50; id++) {
      node.run(journal.append(id, List.of(start(id)), false));
    }
    assertThat(openFiles()).isEqualTo(node.settings.maxOpenFiles());
    journal.close();
    assertThat(openFiles()).isZero();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void soAreThoseOfOtherPrograms() throws IOException {
    ExternalRecords records = external(new SteppedNode(dataDir));
    for (long id = 1; id <= 10; id++) {
      records.append(id, start(id));
    }

    assertThat(openFiles()).isEqualTo(3);
    records.close();
  }

  @Test
  void theLongestSilentOfAnotherProgramsGamesLosesItsName() throws IOException {
    SteppedNode node = new SteppedNode(dataDir);
    ExternalRecords records = external(node);
    records.append(1, start(1));
    records.append(2, start(2));
    LongStream.rangeClosed(1, 65_537).forEach(id -> records.name(id, "named-" + id));

    records.finish(2);
    records.finish(1);

    assertThat(node.names("external")).containsExactly("1.rec", "named-2.rec");
    records.close();
  }

  private static ExternalRecords external(SteppedNode node) {
    RecordFolder folder = new RecordFolder(node.file("external"), /* syncs= */ false, node.clock());
    return new ExternalRecords(folder, /* maxOpenFiles= */ 3, node, node.log());
  }

  private int openFiles() throws IOException {
    int count = 0;
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      if (descriptor.getCanonicalFile().toPath().startsWith(dataDir.toRealPath())) {
        count++;
      }
    }
    return count;
  }

  @Test
  void aFullQueueRefusesAtOnce() throws IOException {
    FileRecorder journal = new SteppedNode(dataDir).boot();
    List<Frame> frames = List.of(start(1));
    for (int count = 0; count < BatchQueue.MAX_WAITING; count++) {
      journal.append(1, frames, false);
    }
    assertThat(journal.append(1, frames, false)).isCompletedExceptionally();
    journal.close();
  }

  @Test
  void aFrameThatCouldNotBeReadBackIsNotWritten() throws IOException {
    SteppedNode node = new SteppedNode(dataDir);
    FileRecorder journal = node.boot();
    node.run(journal.append(1, List.of(start(1)), false));
    ByteString mebibyte = ByteString.copyFrom(new byte[1 << 20]);
    Frame large = new Frame(1, 0, ByteString.copyFrom(Collections.nCopies(65, mebibyte)));

    assertThatThrownBy(() -> node.run(journal.append(1, List.of(large), false)))
        .hasMessageContaining("over 64 MiB");
    assertThat(all(journal.read(1))).containsExactly(start(1));
    journal.close();
  }
}
