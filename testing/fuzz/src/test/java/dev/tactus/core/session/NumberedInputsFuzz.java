package dev.tactus.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.fuzz.Seeds;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The input is a client's message of numbered inputs. */
class NumberedInputsFuzz {
  static Stream<byte[]> seeds() {
    return Seeds.hex(
        "04 02 3432 01  8002 02 7b7d  8004 00",
        "05 01 37 ffffffffffffff0f 00 02 0801",
        "04 01 37 01 00 ffffffff07");
  }

  @MethodSource("seeds")
  @FuzzTest
  void aMessageIsRefusedOrWithinItsLimits(byte[] input) {
    NumberedInputs run;
    try {
      run = NumberedInputs.parse(UnsafeByteOperations.unsafeWrap(input));
    } catch (IOException refused) {
      return;
    }
    assertThat(run.first()).isBetween(0L, (1L << 53) - 1);
    assertThat(run.entries()).hasSizeLessThan(input.length / 2);
    for (NumberedInputs.Entry entry : run.entries()) {
      assertThat(entry.seen()).isBetween(0L, (1L << 53) - 1);
      assertThat(entry.data().bytes().size()).isLessThanOrEqualTo(512);
    }
  }
}
