package dev.tactus.spi.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonParsersTest {
  private final JsonParsers parsers = new JsonParsers(8);

  private JsonParser open(String json) {
    return parsers.open(json.getBytes(UTF_8));
  }

  /** The first tokens and their places, and where the syntax breaks. */
  private static List<String> read(JsonParser json, int tokens) throws IOException {
    List<String> seen = new ArrayList<>();
    try (json) {
      while (seen.size() < tokens && json.nextToken() != null) {
        // The last token's text stays unread, as it does when data doesn't fit.
        String text = seen.size() + 1 < tokens ? json.getText() : "";
        long offset = json.currentTokenLocation().getByteOffset();
        seen.add(json.getParsingContext().pathAsPointer() + " " + text + " at " + offset);
      }
    } catch (JsonProcessingException broken) {
      seen.add("broken at " + broken.getLocation().getByteOffset());
    }
    return seen;
  }

  @Test
  void aParserReadsAsANewOneDoesWhereverItsLastUseEnded() throws IOException {
    String json = "{\"a\":[1.5,\"é\\n\",{\"b\":null}],\n\"c\":\"text\",\"d\":-7}";
    List<String> expected = read(new JsonFactory().createParser(json.getBytes(UTF_8)), 100);
    for (int length = 0; length <= json.length(); length++) {
      for (int tokens = 0; tokens <= expected.size() + 1; tokens++) {
        read(open(json.substring(0, length)), tokens);
        assertThat(read(open(json), 100)).isEqualTo(expected);
      }
    }
  }

  @Test
  void aParserIsReusedOnlyOnceItIsClosed() throws IOException {
    JsonParser first = open("1");
    read(first, 100); // The end of its input closes it, and so does the reader.

    assertThat(open("2")).isSameAs(first);
    assertThat(open("3")).isNotSameAs(first);
    assertThat(read(first, 100)).containsExactly(" 2 at 0");
  }

  @Test
  void aParserThatHasGrownIsDropped() throws IOException {
    JsonParser first = open('"' + "x".repeat(16 << 10) + '"');
    read(first, 100);
    JsonParser second = open("1");
    second.close();
    for (int name = 0; name <= 512; name++) {
      read(open("{\"" + name + "\":0}"), 100);
    }

    assertThat(second).isNotSameAs(first);
    assertThat(open("1")).isNotSameAs(second);
  }

  @Test
  void aClosedParserHoldsNoObjectOfItsUser() throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    JsonParser parser = JsonParsers.like(mapper.getFactory()).open("[1]".getBytes(UTF_8));
    parser.assignCurrentValue(this);
    parser.nextToken();
    assertThat(parser.getCodec()).isSameAs(mapper);

    parser.close();

    assertThat(parser.getCodec()).isNull();
    assertThat(parser.currentValue()).isNull();
  }
}
