package dev.tactus.spi.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The samples were written with the C++ protobuf library. */
class RecordFileTest {
  @TempDir Path folder;
  private final List<Frame> frames = new ArrayList<>();

  private static byte[] sample(String name) throws IOException {
    try (InputStream input = RecordFileTest.class.getResourceAsStream(name)) {
      return input.readAllBytes();
    }
  }

  /** Fills {@link #frames}, and returns the damage or null. */
  private DamagedRecordException read(byte[] bytes) throws IOException {
    frames.clear();
    try (Frames record = new RecordFile(Files.write(folder.resolve("a.rec"), bytes))) {
      return catchThrowableOfType(
          DamagedRecordException.class,
          () -> {
            for (Frame frame = record.next(); frame != null; frame = record.next()) {
              frames.add(frame);
            }
          });
    }
  }

  @ParameterizedTest
  @CsvSource({"match,", "start-cmd-0,", "torn-body,425", "torn-head,495"})
  void readsWhatCppWrote(String name, Integer tornAt) throws IOException {
    byte[] bytes = sample(name + ".rec");
    DamagedRecordException damage = read(bytes);

    assertThat(frames)
        .map(
            frame ->
                Integer.toUnsignedString(frame.cmd())
                    + " "
                    + frame.data().size()
                    + " "
                    + frame.seconds())
        .isEqualTo(ByteString.copyFrom(sample(name + ".frames")).toStringUtf8().lines().toList());
    assertThat(ByteString.copyFrom(frames.stream().map(Frame::bytes).toList()))
        .isEqualTo(ByteString.copyFrom(bytes, 0, tornAt == null ? bytes.length : tornAt));
    if (tornAt == null) {
      assertThat(damage).isNull();
    } else {
      assertThat(damage)
          .hasMessageContaining("byte " + tornAt)
          .matches(DamagedRecordException::isTornTail);
    }
  }

  @Test
  void aCutAnywhereIsATornTailOrACleanEnd() throws IOException {
    byte[] whole = sample("match.rec");
    for (int length = 0; length < whole.length; length++) {
      DamagedRecordException damage = read(Arrays.copyOf(whole, length));
      if (frames.stream().mapToInt(Frame::size).sum() == length) {
        assertThat(damage).isNull();
      } else {
        assertThat(damage.isTornTail()).isTrue();
      }
    }
  }

  @Test
  void zerosAtTheEndAreTornUnlessSomethingFollows() throws IOException {
    byte[] padded = Arrays.copyOf(sample("match.rec"), 4096);
    assertThat(read(padded).isTornTail()).isTrue();
    padded[4095] = 1;
    assertThat(read(padded).isTornTail()).isFalse();
  }

  @Test
  void aRuinedLengthBeforeMoreFramesIsNotTorn() throws IOException {
    ByteString step = new Frame(871, 0, ByteString.copyFromUtf8("step")).bytes();
    byte[] bytes = step.concat(step).toByteArray();
    Arrays.fill(bytes, 6, 10, (byte) 0xFF);

    assertThat(read(bytes))
        .hasMessageContaining("4294967295 bytes")
        .matches(damage -> !damage.isTornTail());
  }

  @Test
  void aFileCutDuringTheReadGivesNoShortFrame() throws IOException {
    byte[] bytes = sample("match.rec");
    Path file = Files.write(folder.resolve("a.rec"), bytes);
    try (Frames record = new RecordFile(file)) {
      Files.write(file, Arrays.copyOf(bytes, 20));
      assertThatThrownBy(record::next).isInstanceOf(DamagedRecordException.class);
    }
  }
}
