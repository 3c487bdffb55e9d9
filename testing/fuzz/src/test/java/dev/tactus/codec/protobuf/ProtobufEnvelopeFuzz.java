package dev.tactus.codec.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.RawData;
import dev.tactus.fuzz.Envelopes;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Inbound;
import dev.tactus.spi.wire.Outbound;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class ProtobufEnvelopeFuzz {
  private static final Codec CODEC = new ProtobufCodec(new ProtobufCodec.Settings(64));

  static Stream<byte[]> seeds() {
    Struct struct =
        Struct.newBuilder().putFields("x", Value.newBuilder().setNumberValue(1.5).build()).build();
    return Stream.concat(
            IntStream.range(0, Envelopes.DATA.size())
                .mapToObj(
                    type ->
                        Envelope.newBuilder()
                            .setType(type)
                            .setJson(ByteString.copyFromUtf8(Envelopes.DATA.get(type)))),
            Stream.of(
                Envelope.newBuilder()
                    .setType(3)
                    .setRoom("é")
                    .setKey("k")
                    .setProto(struct.toByteString())))
        .map(envelope -> envelope.setAction(1).setIndex(7).build().toByteArray());
  }

  @MethodSource("seeds")
  @FuzzTest
  void anEnvelopeIsRefusedOrCanBePushedBack(byte[] frame) {
    Envelopes.Decoded decoded = Envelopes.check(CODEC, frame).orElse(null);
    if (decoded != null && decoded.data() instanceof RawData raw && !raw.isProtobuf()) {
      Inbound in = decoded.envelope();
      byte[] push =
          CODEC.encode(
              new Outbound.Push(
                  in.type(), in.action(), in.room(), 0, new Json(raw.bytes().toByteArray())));
      assertThat(Envelopes.check(CODEC, push))
          .contains(
              new Envelopes.Decoded(new Inbound(in.type(), in.action(), 0, in.room(), null), raw));
    }
  }
}
