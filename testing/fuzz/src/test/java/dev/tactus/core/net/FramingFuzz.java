package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import dev.tactus.fuzz.Allocation;
import dev.tactus.fuzz.Seeds;
import dev.tactus.spi.wire.Framer;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class FramingFuzz {
  private static final int FLAG = 0x169;

  static Stream<byte[]> seeds() {
    return Seeds.hex("0002 6869 0001 21 00", "0200405a 6869 0100405a 21 02", "ffff7f5a 00", "0000");
  }

  @MethodSource("seeds")
  @FuzzTest
  void aStreamIsCutTheSameHoweverItArrives(byte[] stream) throws IOException {
    for (Framer framer : List.of(Be16Framing.forClient(), PackFraming.forClient(FLAG))) {
      Cut atOnce = Allocation.bounded(stream, () -> cut(framer, stream, stream.length));
      assertThat(cut(framer, stream, 1)).isEqualTo(atOnce);

      ByteArrayOutputStream written = new ByteArrayOutputStream();
      for (ByteString body : atOnce.bodies()) {
        assertThat(body.size()).isBetween(1, framer.maxBodyBytes());
        framer.write(body.toByteArray(), new DataOutputStream(written));
      }
      assertThat(written.toByteArray()).isEqualTo(Arrays.copyOf(stream, atOnce.taken()));
    }
  }

  private record Cut(List<ByteString> bodies, int taken, boolean isRefused) {}

  private static Cut cut(Framer framer, byte[] stream, int bytesARead) {
    List<ByteString> bodies = new ArrayList<>();
    ByteBuffer input = ByteBuffer.wrap(stream).limit(0);
    try {
      while (input.limit() < stream.length) {
        input.limit(input.limit() + bytesARead);
        for (byte[] body = framer.read(input); body != null; body = framer.read(input)) {
          bodies.add(ByteString.copyFrom(body));
        }
      }
      return new Cut(bodies, input.position(), false);
    } catch (ProtocolException refused) {
      return new Cut(bodies, input.position(), true);
    }
  }
}
