package dev.tactus.codec.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.spi.wire.Data;
import dev.tactus.spi.wire.DataReader;
import dev.tactus.spi.wire.Inbound;
import dev.tactus.spi.wire.Outbound;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonCodecTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final JsonCodec codec = new JsonCodec(new JsonCodec.Settings(8));
  private final List<String> dataRead = new ArrayList<>();

  private Inbound decode(String frame) throws IOException {
    return decode(frame.replace('\'', '"').getBytes(UTF_8));
  }

  private Inbound decode(byte[] frame) throws IOException {
    return codec.decode(
        frame,
        new DataReader() {
          @Override
          public void read(int type, int action, JsonParser parser) throws IOException {
            dataRead.add(type + "/" + action + " " + JSON.readTree(parser));
          }

          @Override
          public void readProtobuf(int type, int action, byte[] message) {
            throw new AssertionError("JSON carries no protobuf");
          }
        });
  }

  private String encode(Outbound envelope) {
    return new String(codec.encode(envelope), UTF_8).replace('"', '\'');
  }

  static Stream<String> everyOrder() {
    return orders(
        List.of(
            "'type':7",
            "'action':1",
            "'index':5",
            "'data' : {'é':[1,{'data':2}]}",
            "'x':{'type':9,'data':0}"));
  }

  private static Stream<String> orders(List<String> fields) {
    if (fields.size() == 1) {
      return fields.stream();
    }
    return fields.stream()
        .flatMap(
            first ->
                orders(fields.stream().filter(field -> !field.equals(first)).toList())
                    .map(rest -> first + "," + rest));
  }

  @ParameterizedTest
  @MethodSource("everyOrder")
  void fieldsComeInAnyOrderAndUnknownOnesAreIgnored(String fields) throws IOException {
    assertThat(decode("{" + fields + "}")).isEqualTo(new Inbound(7, 1, 5, null, null));
    assertThat(dataRead).containsExactly("7/1 {\"é\":[1,{\"data\":2}]}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "-1.5", "true", "\"text\"", "[]", "{}"})
  void dataOfAnyShapeMayComeFirst(String data) throws IOException {
    decode("{'data':" + data + ",'type':7,'action':1}");
    assertThat(dataRead).containsExactly("7/1 " + data);
  }

  @Test
  void aWholeNumberMayHaveAPointOrAnExponent() throws IOException {
    assertThat(decode("{'type':7.0,'action':0.0,'index':5e1}"))
        .isEqualTo(new Inbound(7, 0, 50, null, null));
  }

  @Test
  void readsTheOptionalFields() throws IOException {
    assertThat(decode(" {'type':0,'action':0,'index':2147483647,'room':'42','key':'k😀'}\r\n"))
        .isEqualTo(new Inbound(0, 0, Integer.MAX_VALUE, "42", "k😀"));
  }

  @Test
  void nullIsAbsent() throws IOException {
    assertThat(decode("{'type':7,'action':1,'index':null,'room':null,'key':null,'data':null}"))
        .isEqualTo(new Inbound(7, 1, 0, null, null));
    assertThat(dataRead).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ``                                         | is a JSON object
      []                                         | is a JSON object
      hello                                      | broken near byte
      {'type':7,'action':1                       | broken near byte
      {'type':7,'action':1,'data':{'a':}}        | broken near byte
      {'type':7,'action':1}{}                    | more after
      {'type':7}                                 | needs a type and an action
      {'action':1,'data':{}}                     | needs a type and an action
      {'type':'7','action':1}                    | type must be a whole number
      {'type':-1,'action':1}                     | type must be a whole number
      {'type':7,'action':1.5}                    | action must be a whole number
      {'type':7.00000000000000000001,'action':1} | type must be a whole number
      {'type':3e9,'action':1}                    | type must be a whole number
      {'type':7,'action':1,'index':0.0}          | index must be a whole number from 1
      {'type':7,'action':1,'key':'\\ud83d'}      | key has half of a surrogate pair
      {'type':7,'action':1,'index':0}            | index must be a whole number from 1
      {'type':7,'action':1,'index':2147483648}   | index must be a whole number from 1
      {'type':7,'action':1,'room':42}            | room must be a string
      {'type':7,'action':1,'key':{}}             | key must be a string
      {'type':7,'action':1,'data':{},'type':8}   | type is repeated
      {'type':7,'action':1,'data':{},'action':2} | action is repeated
      {'type':7,'action':1,'data':1,'data':2}    | data is repeated
      """)
  void aBadEnvelopeNamesItsFault(String frame, String fault) {
    assertThatThrownBy(() -> decode(frame))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(fault);
  }

  @Test
  void aFaultNeverQuotesTheInput() {
    assertThatThrownBy(() -> decode("{'type':1001,'action':2,'data':{'password':hunter2}}"))
        .hasMessageContaining("broken near byte")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void onlyUtf8IsRead() {
    byte[] frame = "{\"type\":7,\"action\":1,\"key\":\"?\"}".getBytes(UTF_8);
    frame[frame.length - 3] = (byte) 0xFF;
    assertThatThrownBy(() -> decode(frame)).isInstanceOf(IOException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"data", "unknown"})
  void nestingHasALimitThatCountsTheEnvelope(String field) throws IOException {
    String head = "{'type':7,'action':1,'" + field + "':";
    assertThat(decode(head + "[".repeat(7) + "]".repeat(7) + "}").type()).isEqualTo(7);
    assertThatThrownBy(() -> decode(head + "[".repeat(8) + "]".repeat(8) + "}"))
        .hasMessageContaining("nests more than 8 deep");
  }

  @Test
  void namesHaveALimit() throws IOException {
    assertThat(decode("{'type':7,'action':1,'" + "n".repeat(256) + "':0}").type()).isEqualTo(7);
    assertThatThrownBy(() -> decode("{'type':7,'action':1,'" + "n".repeat(257) + "':0}"))
        .hasMessageContaining("a name of over 256 bytes");
  }

  @Test
  void writesTheContractsEnvelopes() {
    Data data =
        new Data() {
          @Override
          public byte[] json() {
            return "[1]".getBytes(UTF_8);
          }

          @Override
          public byte[] protobuf() {
            return null;
          }
        };
    assertThat(encode(new Outbound.Reply(7, 1, 5, data)))
        .isEqualTo("{'type':7,'action':1,'index':5,'code':200,'data':[1]}");
    assertThat(encode(new Outbound.Reply(7, 1, 5, null)))
        .isEqualTo("{'type':7,'action':1,'index':5,'code':200}");
    assertThat(encode(new Outbound.Failure(7, 1, 5, 404, "no_route", "No.")))
        .isEqualTo("{'type':7,'action':1,'index':5,'code':404,'reason':'no_route','msg':'No.'}");
    assertThat(encode(new Outbound.Push(1003, 1, "42", 9, data)))
        .isEqualTo("{'type':1003,'action':1,'room':'42','seq':9,'data':[1]}");
    assertThat(encode(new Outbound.Push(7, 1, null, 0, null))).isEqualTo("{'type':7,'action':1}");
  }

  @Test
  void textInAFailureStaysText() throws IOException {
    String text = "\",\"code\":200 \\ \n \0 é😀";
    JsonNode failure = JSON.readTree(codec.encode(new Outbound.Failure(7, 1, 5, 422, text, text)));
    assertThat(failure.get("code").asInt()).isEqualTo(422);
    assertThat(List.of(failure.get("reason").asText(), failure.get("msg").asText()))
        .containsOnly(text);
  }
}
