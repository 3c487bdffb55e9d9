package dev.tactus.core.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.api.TactusException;
import dev.tactus.spi.wire.JsonParsers;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RawDataTest {
  private final JsonParsers parsers = new JsonParsers(4);
  private final DataType<RawData> type = new Values().dataType(RawData.class);

  private static String frameOf(String data) {
    return "{\"data\": " + data + " ,\"next\":1}";
  }

  private RawData read(String data) throws IOException {
    return read(parsers.open(frameOf(data).getBytes(UTF_8)));
  }

  private RawData read(JsonParser frame) throws IOException {
    try (frame) {
      frame.nextToken();
      frame.nextValue();
      RawData data = type.read(frame);
      assertThat(frame.nextFieldName()).isEqualTo("next");
      return data;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"7", "-1.50e+3", "true", "\"é😀}\"", "[ ]", "{\"x\": [1, {\"y\": \"z\"}]}"})
  void dataIsSlicedFromItsFrameAsItCame(String data) throws IOException {
    assertThat(read(data)).isEqualTo(RawData.ofJson(data));
  }

  @Test
  void nullIsNoData() throws IOException {
    assertThat(read("null")).isEqualTo(RawData.NONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[1,]", "{\"a\" 1}", "[01]", "[tru]", "[\"a]", "[1}", "[[[[1]]]]"})
  void aSliceIsHeldToTheSyntaxAndTheDepth(String data) {
    assertThatThrownBy(() -> read(data)).isInstanceOf(JsonProcessingException.class);
  }

  @Test
  void halfOfASurrogatePairIsRefused() {
    assertThatThrownBy(() -> read("{\"name\":\"\\ud83d\"}"))
        .isInstanceOf(TactusException.class)
        .hasMessageContaining("half of a surrogate pair");
  }

  @Test
  void bytesThatAreNotUtf8AreRefused() {
    byte[] encodedSurrogate = frameOf("[\"\u00ed\u00a0\u0080\"]").getBytes(ISO_8859_1);

    assertThatThrownBy(() -> read(parsers.open(encodedSurrogate)))
        .isInstanceOf(JsonProcessingException.class);
  }

  @Test
  void dataIsAlwaysOneLine() throws IOException {
    assertThat(read("[1,\n2]")).isEqualTo(RawData.ofJson("[1,2]"));
  }

  @Test
  void anotherCodecsFormatBecomesJson() throws IOException {
    JsonFactory lenient = JsonFactory.builder().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();
    JsonParser tree = new ObjectMapper().readTree(frameOf("[\"a\"]")).traverse();

    assertThat(read(lenient.createParser(frameOf("['a']").getBytes(UTF_8))))
        .isEqualTo(read(tree))
        .isEqualTo(RawData.ofJson("[\"a\"]"));
  }
}
