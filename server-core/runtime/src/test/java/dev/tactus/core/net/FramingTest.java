package dev.tactus.core.net;

import static dev.tactus.core.net.SmallLimits.FRAME_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.spi.wire.Framer;
import dev.tactus.spi.wire.Framing;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class FramingTest {
  private record Settings(int maxFrameBytes, int packFlag) implements Framing.Settings {}

  private static Framer pack(int flag) {
    return new PackFraming().framer(new Settings(FRAME_BYTES, flag));
  }

  private static Framer be16() {
    return new Be16Framing().framer(new Settings(FRAME_BYTES, 0));
  }

  private static byte[] framed(Framer framer, List<byte[]> bodies) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (byte[] body : bodies) {
      framer.write(body, new DataOutputStream(bytes));
    }
    return bytes.toByteArray();
  }

  private static ByteBuffer hex(String bytes) {
    return ByteBuffer.wrap(HexFormat.of().parseHex(bytes));
  }

  @Property(seed = "15888", tries = 300)
  void anySplitOfTheBytesGivesTheSameFrames(
      @ForAll boolean isPack,
      @ForAll @IntRange(max = 1023) int flag,
      @ForAll @Size(min = 1, max = 12) List<@IntRange(min = 1, max = FRAME_BYTES) Integer> lengths,
      @ForAll @Size(min = 1, max = 12) List<@IntRange(min = 1, max = 700) Integer> reads,
      @ForAll long content)
      throws IOException {
    Framer framer = isPack ? pack(flag) : be16();
    Random random = new Random(content);
    List<byte[]> bodies = lengths.stream().map(byte[]::new).toList();
    bodies.forEach(random::nextBytes);
    byte[] stream = framed(framer, bodies);

    SlowSocket channel = new SlowSocket();
    TcpLink unopened = new TcpLink(channel.guard(), framer, SmallLimits.LIMITS);
    for (int at = 0, turn = 0; at < stream.length; turn++) {
      int length = Math.min(reads.get(turn % reads.size()), stream.length - at);
      unopened.channel.pipeline().fireChannelRead(Unpooled.copiedBuffer(stream, at, length));
      at += length;
    }

    channel.checkException();
    assertThat(channel.inboundMessages()).containsExactlyElementsOf(bodies);
    channel.finishAndReleaseAll();
  }

  @Example
  void headsAreAsTheContractSays() throws IOException {
    List<byte[]> body = List.of(new byte[258]);
    assertThat(framed(pack(0), body)).startsWith(0x02, 0x01, 0x00, 0x00).hasSize(262);
    assertThat(framed(pack(0x169), body)).startsWith(0x02, 0x01, 0x40, 0x5A);
    assertThat(framed(be16(), body)).startsWith(0x01, 0x02).hasSize(260);
  }

  @Example
  void withNoFlagSetAnyFlagPasses() throws IOException {
    assertThat(pack(0).read(hex("0100c0ff2a"))).containsExactly(0x2A);
  }

  @Example
  void withAFlagSetOnlyThatFlagPasses() throws IOException {
    assertThat(pack(1023).read(hex("0100c0ff2a"))).containsExactly(0x2A);
    assertThatThrownBy(() -> pack(1023).read(hex("010000002a")))
        .isInstanceOf(ProtocolException.class);
    assertThatThrownBy(() -> pack(1).read(hex("0100c0ff2a"))).isInstanceOf(ProtocolException.class);
  }

  @Example
  void aLengthOfZeroOrOverTheLimitIsRefusedFromItsHeadAlone() throws IOException {
    for (Framer framer : List.of(pack(0), be16())) {
      byte[] longest = framed(framer, List.of(new byte[FRAME_BYTES]));
      assertThat(framer.read(ByteBuffer.wrap(longest))).hasSize(FRAME_BYTES);
      for (int length : List.of(0, FRAME_BYTES + 1, framer.maxBodyBytes())) {
        byte[] frame = framed(framer, List.of(new byte[length]));
        assertThatThrownBy(() -> framer.read(ByteBuffer.wrap(frame, 0, frame.length - length)))
            .isInstanceOf(ProtocolException.class);
      }
    }
  }
}
