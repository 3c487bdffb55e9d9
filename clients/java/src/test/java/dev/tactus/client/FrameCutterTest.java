package dev.tactus.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FrameCutterTest {
  @ParameterizedTest
  @EnumSource
  void framesSurviveAnyCutting(Framing framing) {
    Random random = new Random(1);
    ByteBuffer stream = ByteBuffer.allocate(1 << 20);
    List<byte[]> sent = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      byte[] body = new byte[i % 100 == 0 ? 65_535 : 1 + random.nextInt(20)];
      random.nextBytes(body);
      sent.add(body);
      framing.write(body, 1023, stream);
    }
    List<byte[]> cut = new ArrayList<>();
    FrameCutter cutter = new FrameCutter(framing);
    for (int at = 0, length; at < stream.position(); at += length) {
      length = Math.min(stream.position() - at, 1 + random.nextInt(30));
      cutter.feed(stream.slice(at, length), cut::add);
    }
    assertThat(cut).containsExactlyElementsOf(sent);
  }
}
