package dev.tactus.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class StateDecoderTest {
  private static final Path VECTORS =
      Path.of(System.getProperty("tactus.home"), "clients/conformance/state-vectors.json");

  @TestFactory
  Stream<DynamicTest> theVectors() throws IOException {
    return StreamSupport.stream(Json.parse(Files.readAllBytes(VECTORS)).spliterator(), false)
        .map(stream -> dynamicTest(stream.get("name").asText(), () -> play(stream.get("frames"))));
  }

  private static void play(JsonNode frames) throws IOException {
    StateDecoder decoder = new StateDecoder();
    for (JsonNode frame : frames) {
      byte[] bytes = HexFormat.of().parseHex(frame.path("hex").asText());
      if (frame.has("forget")) {
        decoder.forget(frame.get("forget").asText());
      } else if (frame.has("refused")) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> decoder.read(bytes))
            .withMessageContaining(frame.get("refused").asText());
      } else if (frame.has("dropped")) {
        assertThat(decoder.read(bytes)).isNull();
      } else {
        assertGives(frame, decoder.read(bytes));
      }
    }
  }

  private static void assertGives(JsonNode frame, StateDecoder.Update update) throws IOException {
    assertThat(update.room()).isEqualTo(frame.get("room").asText());
    assertThat(update.tick()).isEqualTo(frame.get("tick").asLong());
    if (frame.has("state")) {
      JsonNode expected = Json.parse(frame.get("state").asText().getBytes(UTF_8));
      // Equality tells the kinds of numbers apart, and the text has the order of keys.
      assertThat(update.state()).isEqualTo(expected).hasToString(expected.toString());
    }
  }
}
