package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import dev.tactus.fuzz.Seeds;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class SplitterFuzz {
  static Stream<byte[]> seeds() {
    return Seeds.hex("0002 6869 0000 0001 21 00", "ffff 00");
  }

  @MethodSource("seeds")
  @FuzzTest
  void theGateCutsEveryWholeFrame(byte[] stream) {
    for (int bytesARead : List.of(1, 7, 4096)) {
      ByteBuffer expected = ByteBuffer.wrap(stream);
      Be16Splitter splitter = new Be16Splitter();
      for (int at = 0; at < stream.length; at += bytesARead) {
        splitter.add(ByteString.copyFrom(stream, at, Math.min(bytesARead, stream.length - at)));
        for (ByteString frame = splitter.next(); frame != null; frame = splitter.next()) {
          assertThat(frame.toByteArray())
              .isEqualTo(ByteString.copyFrom(expected, expected.getChar()).toByteArray());
        }
      }
      if (expected.remaining() >= Character.BYTES) {
        assertThat((int) expected.getChar()).isGreaterThan(expected.remaining());
      }
    }
  }
}
