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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class StateDecoderTest {
  private static final Path VECTORS =
      Path.of(System.getProperty("tactus.home"), "clients/conformance");

  @TestFactory
  Stream<DynamicTest> theVectors() throws IOException {
    return streamsIn("state-vectors.json");
  }

  @TestFactory
  Stream<DynamicTest> theVectorsOfDatagrams() throws IOException {
    return streamsIn("datagram-vectors.json");
  }

  @Test
  void aRoomKeepsAtMost256States() {
    StateDecoder decoder = new StateDecoder();
    decoder.read(StateMessages.WHOLE);
    for (int number = 1; number <= 256; number++) {
      decoder.read(StateMessages.onBaseline(1, number, 0));
    }
    assertThat(decoder.read(StateMessages.onBaseline(1, 257, 255))).isNotNull();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> decoder.read(StateMessages.onBaseline(1, 258, 0)))
        .withMessageContaining("over 256 states");
  }

  private static Stream<DynamicTest> streamsIn(String file) throws IOException {
    JsonNode streams = Json.parse(Files.readAllBytes(VECTORS.resolve(file)));
    return StreamSupport.stream(streams.spliterator(), false)
        .map(stream -> dynamicTest(stream.get("name").asText(), () -> play(stream.get("frames"))));
  }

  private static void play(JsonNode frames) throws IOException {
    StateDecoder decoder = new StateDecoder();
    for (JsonNode frame : frames) {
      byte[] bytes = HexFormat.of().parseHex(frame.path("hex").asText());
      if (frame.has("forget")) {
        decoder.forget(frame.get("forget").asText());
      } else if (frame.has("acknowledgements")) {
        assertThat(decoder.takeAcknowledgements())
            .map(HexFormat.of()::formatHex)
            .containsExactlyInAnyOrder(
                Data.ofTree(frame.get("acknowledgements")).as(String[].class));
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
    assertThat(update.input()).isEqualTo(frame.path("input").asLong());
    assertThat(update.waiting()).isEqualTo(frame.path("waiting").asInt());
    if (frame.has("state")) {
      JsonNode expected = Json.parse(frame.get("state").asText().getBytes(UTF_8));
      // Equality tells the kinds of numbers apart, and the text has the order of keys.
      assertThat(update.state()).isEqualTo(expected).hasToString(expected.toString());
    }
  }
}
