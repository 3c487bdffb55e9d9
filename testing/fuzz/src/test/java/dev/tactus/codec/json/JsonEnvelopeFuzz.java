package dev.tactus.codec.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.RawData;
import dev.tactus.fuzz.Envelopes;
import dev.tactus.fuzz.Seeds;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Inbound;
import dev.tactus.spi.wire.Outbound;
import java.io.IOException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class JsonEnvelopeFuzz {
  private static final Codec CODEC = new JsonCodec(new JsonCodec.Settings(64));
  private static final ObjectMapper PLAIN = new ObjectMapper();

  static Stream<byte[]> seeds() {
    return Stream.concat(
        IntStream.range(0, Envelopes.DATA.size())
            .mapToObj(
                type ->
                    "{\"type\":%d,\"action\":1,\"data\":%s,\"index\":7}"
                        .formatted(type, Envelopes.DATA.get(type))
                        .getBytes(UTF_8)),
        Seeds.text(
            "{\"data\":{\"id\":\"x\"},\"room\":\"\\u00e9\",\"key\":\"k\",\"x\":[],\"action\":0,\"type\":0}"));
  }

  @MethodSource("seeds")
  @FuzzTest
  void anEnvelopeIsRefusedOrCanBePushedBack(byte[] frame) throws IOException {
    Envelopes.Decoded decoded = Envelopes.check(CODEC, frame).orElse(null);
    if (decoded == null) {
      return;
    }
    Inbound in = decoded.envelope();
    Json data = decoded.data() instanceof RawData raw ? new Json(raw.bytes().toByteArray()) : null;
    byte[] push =
        CODEC.encode(new Outbound.Push(in.type(), in.action(), in.room(), in.index(), data));
    assertThat(ByteString.copyFrom(push).isValidUtf8()).as("a text message is UTF-8").isTrue();

    JsonNode sent = PLAIN.readTree(push);
    assertThat(sent.get("type").intValue()).isEqualTo(in.type());
    assertThat(sent.get("action").intValue()).isEqualTo(in.action());
    assertThat(sent.path("seq").intValue()).isEqualTo(in.index());
    if (in.room() != null && UTF_8.newEncoder().canEncode(in.room())) {
      assertThat(sent.get("room").textValue()).isEqualTo(in.room());
    }
    if (data != null) {
      assertThat(Envelopes.check(CODEC, push).orElseThrow().data()).isEqualTo(decoded.data());
    }
  }
}
