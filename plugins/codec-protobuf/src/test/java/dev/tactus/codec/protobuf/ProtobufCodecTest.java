package dev.tactus.codec.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.tactus.spi.wire.Data;
import dev.tactus.spi.wire.DataReader;
import dev.tactus.spi.wire.Inbound;
import dev.tactus.spi.wire.Outbound;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProtobufCodecTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HexFormat HEX = HexFormat.of();

  private final ProtobufCodec codec = new ProtobufCodec(new ProtobufCodec.Settings(4));
  private final List<String> dataRead = new ArrayList<>();

  private Inbound decode(byte[] frame) throws IOException {
    dataRead.clear();
    return codec.decode(
        frame,
        new DataReader() {
          @Override
          public void read(int type, int action, JsonParser parser) throws IOException {
            dataRead.add(type + "/" + action + " json " + JSON.readTree(parser));
          }

          @Override
          public void readProtobuf(int type, int action, byte[] message) {
            dataRead.add(type + "/" + action + " proto " + HEX.formatHex(message));
          }
        });
  }

  private static Envelope.Builder route() {
    return Envelope.newBuilder().setType(7).setAction(1);
  }

  private static byte[] withJson(String json) {
    return route().setJson(ByteString.copyFromUtf8(json)).build().toByteArray();
  }

  private static Data data(String json, String protobufHex) {
    return new Data() {
      @Override
      public byte[] json() {
        return requireNonNull(json, "JSON was made for a protobuf client").getBytes(UTF_8);
      }

      @Override
      public byte[] protobuf() {
        return protobufHex == null ? null : HEX.parseHex(protobufHex);
      }
    };
  }

  private String encode(Outbound envelope) {
    return HEX.formatHex(codec.encode(envelope));
  }

  /** Spelled out, since clients are built against these field numbers. */
  @Test
  void theWireFormatIsFixed() throws IOException {
    assertThat(decode(HEX.parseHex("0807" + "1001" + "1805" + "3a023432" + "4a016b" + "52020803")))
        .isEqualTo(new Inbound(7, 1, 5, "42", "k"));
    assertThat(dataRead).containsExactly("7/1 proto 0803");
    assertThat(encode(new Outbound.Reply(7, 1, 5, data("{}", null))))
        .isEqualTo("0807" + "1001" + "1805" + "20c801" + "5a027b7d");
    assertThat(encode(new Outbound.Failure(0, 0, 0, 400, "r", "m")))
        .isEqualTo("0800" + "1000" + "209003" + "2a0172" + "32016d");
    assertThat(encode(new Outbound.Push(7, 1, "42", 9, data(null, "0803"))))
        .isEqualTo("0807" + "1001" + "3a023432" + "4009" + "52020803");
  }

  @Test
  void anEmptyMessageIsStillData() throws IOException {
    assertThat(encode(new Outbound.Push(7, 1, null, 0, data(null, "")))).isEqualTo("080710015200");
    assertThat(encode(new Outbound.Push(7, 1, null, 0, null))).isEqualTo("08071001");
    decode(HEX.parseHex("080710015200"));
    assertThat(dataRead).containsExactly("7/1 proto ");
  }

  @Test
  void aFailureThatWasCutInsideACharacterStillParses() throws IOException {
    byte[] frame = codec.encode(new Outbound.Failure(7, 1, 5, 404, "no_room", "é\ud83d"));
    assertThat(Envelope.parseFrom(frame).getMsg()).startsWith("é");
  }

  @Test
  void unknownFieldsAreIgnored() throws IOException {
    UnknownFieldSet later =
        UnknownFieldSet.newBuilder()
            .addField(99, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
            .build();
    assertThat(decode(route().setUnknownFields(later).build().toByteArray()))
        .isEqualTo(new Inbound(7, 1, 0, null, null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"é\":[1,{\"a\":[]}]}", "5", "\"text\"", "[]"})
  void jsonGoesToTheReader(String json) throws IOException {
    decode(withJson(json));
    assertThat(dataRead).containsExactly("7/1 json " + json);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \n", "null"})
  void blankOrNullJsonIsNoData(String json) throws IOException {
    decode(withJson(json));
    assertThat(dataRead).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"password":hunter2} | json is broken near byte
          {"a":1               | json is broken
          {} {}                | more than one value
          null 1               | more than one value
          [[[[[1]]]]]          | nests more than 4 deep
          """)
  void badJsonIsNamedAndNeverQuoted(String json, String complaint) {
    assertThatThrownBy(() -> decode(withJson(json)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(complaint)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aLongNameIsRefused() {
    assertThatThrownBy(() -> decode(withJson("{\"" + "n".repeat(300) + "\":1}")))
        .hasMessageContaining("a name of over 256 bytes");
  }

  @ParameterizedTest
  @CsvSource({
    "'', needs a type and an action",
    "0807, needs a type and an action",
    "1001, needs a type and an action",
    "08ffffffffffffffffff011001, negative",
    "080710ffffffffffffffffff01, negative",
    "0807100118ffffffffffffffffff01, negative",
    "080710013a01ff, takes a tactus.Envelope",
    "0807100152ffffffff07, takes a tactus.Envelope",
    "7b2274797065223a377d, takes a tactus.Envelope"
  })
  void whatIsNoEnvelopeIsNamed(String hex, String complaint) {
    assertThatThrownBy(() -> decode(HEX.parseHex(hex)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(complaint);
  }

  @Test
  void endlesslyNestedGroupsDoNotOverflowTheStack() {
    assertThatThrownBy(() -> decode(HEX.parseHex("7b".repeat(200_000))))
        .isInstanceOf(IOException.class);
  }

  @Property(seed = "1", tries = 300)
  void anyRequestIsReadAsItWasWritten(
      @ForAll @IntRange int type,
      @ForAll @IntRange int action,
      @ForAll @IntRange int index,
      @ForAll byte[] message)
      throws IOException {
    Envelope.Builder request = route().setType(type).setAction(action).setIndex(index);
    byte[] frame = request.setProto(ByteString.copyFrom(message)).build().toByteArray();
    assertThat(decode(frame)).isEqualTo(new Inbound(type, action, index, null, null));
    assertThat(dataRead).containsExactly(type + "/" + action + " proto " + HEX.formatHex(message));
  }

  /** The node turns an IOException into a 400, and would turn anything else into a 500. */
  @Property(seed = "2", tries = 3000)
  void aDamagedFrameIsReadOrRefused(
      @ForAll @Size(min = 1, max = 3) List<@IntRange(max = 65_535) Integer> damage,
      @ForAll boolean cutShort) {
    byte[] frame = withJson("{\"name\":\"é\",\"cards\":[1,2.5e3,{\"up\":true}]}");
    for (int each : damage) {
      frame[each % frame.length] = (byte) (each >> 8);
    }
    int length = cutShort ? damage.get(0) % frame.length : frame.length;
    try {
      Inbound read = decode(Arrays.copyOf(frame, length));
      assertThat(List.of(read.type(), read.action(), read.index())).allMatch(number -> number >= 0);
      Statistics.collect("read");
    } catch (IOException refused) {
      assertThat(refused.getMessage()).isNotBlank().doesNotContain("cards");
      Statistics.collect("refused");
    }
    Statistics.coverage(
        outcomes -> {
          outcomes.check("read").count(count -> count > 10);
          outcomes.check("refused").count(count -> count > 10);
        });
  }
}
