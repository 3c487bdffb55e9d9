package dev.tactus.core.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.journal.Step;
import dev.tactus.core.match.Match;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatchRecordTest {
  @TempDir Path folder;

  private MatchRecord recordOf(int hertz, Step step) throws IOException {
    Opening opening =
        Opening.newBuilder()
            .setVersion(MatchRecord.VERSION)
            .setSeed(ByteString.copyFrom(new byte[Match.SEED_BYTES]))
            .setTickHertz(hertz)
            .build();
    ByteString bytes =
        new Frame(Frame.START, 0, opening.toByteString())
            .bytes()
            .concat(new Frame(MatchRecord.STEP, 0, step.toByteString()).bytes());
    return new MatchRecord(
        new RecordFile(Files.write(folder.resolve("a.rec"), bytes.toByteArray())));
  }

  /** Each of these times is the head's 0 seconds once it is cut to 32 bits, or rounded up. */
  @ParameterizedTest
  @CsvSource({
    "1, 4294967296, 0",
    "1, 36028797018963968, 0",
    "0, 1, 4294967296000000000",
    "0, 1, -1"
  })
  void aStepWhoseTimeWrapsAroundIsDamage(int hertz, long tick, long nanos) throws IOException {
    try (MatchRecord record =
        recordOf(hertz, Step.newBuilder().setTick(tick).setNanos(nanos).build())) {
      MatchRecord.Entry entry = record.next();
      assertThatThrownBy(() -> record.step(entry))
          .isInstanceOf(DamagedRecordException.class)
          .hasMessageContaining("the time of this step");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1001, Integer.MAX_VALUE})
  void aRateThatNoRoomHasIsDamage(int hertz) {
    assertThatThrownBy(() -> recordOf(hertz, Step.getDefaultInstance()))
        .isInstanceOf(DamagedRecordException.class);
  }

  @Test
  void theFastestRoomsLastStepOfASecondIsRead() throws IOException {
    try (MatchRecord record = recordOf(1000, Step.newBuilder().setTick(999).build())) {
      assertThat(record.nanosOf(record.step(record.next()))).isEqualTo(999_000_000);
    }
  }
}
