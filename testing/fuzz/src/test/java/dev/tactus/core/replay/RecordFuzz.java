package dev.tactus.core.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.core.match.Match;
import dev.tactus.fuzz.Allocation;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

class RecordFuzz {
  @TempDir static Path folder;

  static Stream<byte[]> seeds() {
    return Stream.of(
        match(0), match(30), Arrays.copyOf(match(30), 70), Arrays.copyOf(match(0), 200));
  }

  private static byte[] match(int hertz) {
    Opening opening =
        Opening.newBuilder()
            .setVersion(MatchRecord.VERSION)
            .setSeed(ByteString.copyFrom(new byte[Match.SEED_BYTES]))
            .setTickHertz(hertz)
            .build();
    Step step =
        Step.newBuilder()
            .setTick(60)
            .setNanos(2_000_000_000)
            .addInputs(Input.newBuilder().setPlayer("a").setConnected(true))
            .build();
    return ByteString.copyFrom(
            Stream.of(
                    new Frame(Frame.START, 0, opening.toByteString()),
                    new Frame(MatchRecord.STEP, 2, step.toByteString()),
                    new Frame(7, 2, ByteString.copyFromUtf8("own")),
                    new Frame(
                        Frame.SNAPSHOT,
                        2,
                        Snapshot.newBuilder().setTick(60).build().toByteString()),
                    new Frame(
                        Frame.END, 2, Closing.newBuilder().setReason("won").build().toByteString()))
                .map(Frame::bytes)
                .toList())
        .toByteArray();
  }

  @MethodSource("seeds")
  @FuzzTest
  void aFileIsReadUpToItsDamage(byte[] bytes) throws IOException {
    Path file = folder.resolve("match.rec");
    Files.deleteIfExists(file); // Writing over it would make some file systems flush.
    Files.write(file, bytes);
    Allocation.bounded(bytes, () -> readFrames(file, ByteString.copyFrom(bytes)));
    try {
      Allocation.bounded(bytes, () -> readMatch(file));
    } catch (DamagedRecordException damage) {
      assertThat(damage).hasMessageStartingWith("damage at byte ");
    } catch (IOException newer) {
      assertThat(newer).hasMessageStartingWith("its format is version ");
    }
  }

  private static long readFrames(Path file, ByteString bytes) throws IOException {
    int read = 0;
    try (Frames frames = new RecordFile(file)) {
      for (Frame frame = frames.next(); frame != null; frame = frames.next()) {
        assertThat(
                frame.data().equals(bytes.substring(read + Frame.HEAD_BYTES, read + frame.size())))
            .isTrue();
        read += frame.size();
        assertThat(frames.position()).isEqualTo(read);
      }
      assertThat(read).isEqualTo(bytes.size());
    } catch (DamagedRecordException damage) {
      assertThat(damage).hasMessageStartingWith("damage at byte " + read + ":");
    }
    return read;
  }

  private static long readMatch(Path file) throws IOException {
    try (MatchRecord record = new MatchRecord(new RecordFile(file))) {
      assertThat(record.opening().getTickHertz()).isNotNegative();
      for (var entry = record.nextUnlessTorn(); entry != null; entry = record.nextUnlessTorn()) {
        assertThat(entry.end()).isEqualTo(record.position());
        switch (entry.cmd()) {
          case MatchRecord.STEP -> checkTime(record, entry);
          case MatchRecord.SNAPSHOT -> entry.snapshot();
          default -> entry.closing();
        }
      }
      return record.position();
    }
  }

  /** A replay runs every tick up to a step's, so the head must vouch for that number. */
  private static void checkTime(MatchRecord record, MatchRecord.Entry entry) throws IOException {
    Step step = record.step(entry);
    int hertz = record.opening().getTickHertz();
    assertThat(hertz > 0 ? step.getTick() / hertz : Math.floorDiv(step.getNanos(), 1_000_000_000L))
        .isEqualTo(Integer.toUnsignedLong(entry.frame().seconds()));
  }
}
