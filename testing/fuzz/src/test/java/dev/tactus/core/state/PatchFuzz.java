package dev.tactus.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.CaptureJson;
import dev.tactus.core.value.BadValueException;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Unicode;
import dev.tactus.fuzz.Seeds;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class PatchFuzz {
  /** A state is one value, and has no name twice. */
  private static final ObjectMapper STRICT =
      new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

  static Stream<byte[]> seeds() {
    return Seeds.text(
        "{\"a\":1,\"b\":[1,2,3]}|{\"a\":2,\"b\":[1,3]}",
        "{\"~/\":{\"\\\"\":null},\"\":[]}|{\"\":[{}], \"\\u007e/\":{\"-\":\"]\\\\\"}}",
        "{}|{\"~0\":1,\"~1\":2}",
        "[[1],[2],true]|[0,[1],[2,\"é\"],true]",
        "1| \"a\"");
  }

  @MethodSource("seeds")
  @FuzzTest
  void aPatchRebuildsTheState(byte[] bytes) throws IOException {
    String[] states = new String(bytes, UTF_8).split("\\|", 2);
    if (states.length < 2 || !isView(states[0]) || !isView(states[1])) {
      return;
    }
    JsonNode patch = STRICT.readTree(between(states[0], states[1]));
    assertThat(apply(patch, STRICT.readTree(states[0])))
        .as("%s", patch)
        .isEqualTo(STRICT.readTree(states[1]));
    assertThat(between(states[1], states[1])).isEqualTo("[]");
  }

  /** As RFC 6902 says. zjsonpatch can't be the judge: it reads the step ~00 as ~, and not ~0. */
  private static JsonNode apply(JsonNode patch, JsonNode state) {
    ObjectNode holder = STRICT.createObjectNode().set("state", state);
    for (JsonNode operation : patch) {
      String verb = operation.get("op").textValue();
      JsonPointer path = JsonPointer.compile("/state" + operation.get("path").textValue());
      JsonNode parent = holder.requiredAt(path.head());
      JsonNode value = operation.get("value");
      if (parent instanceof ArrayNode list) {
        int index = path.last().getMatchingIndex();
        if (!verb.equals("add")) {
          assertThat(list.remove(index)).isNotNull();
        }
        if (!verb.equals("remove")) {
          assertThat(index).isBetween(0, list.size());
          list.insert(index, value);
        }
      } else {
        String name = path.last().getMatchingProperty();
        assertThat(((ObjectNode) parent).remove(name) == null).isEqualTo(verb.equals("add"));
        if (!verb.equals("remove")) {
          ((ObjectNode) parent).set(name, value);
        }
      }
    }
    return holder.get("state");
  }

  /** A view has no half of a character, and a limit on its nesting. */
  private static boolean isView(String text) {
    try {
      Capture unused = parse(text);
      return Unicode.isWhole(STRICT.readTree(text).toString());
    } catch (IOException | BadValueException broken) {
      return false;
    }
  }

  private static String between(String before, String after) {
    return CaptureJson.write(json -> JsonPatch.write(parse(before), parse(after), json)).toString();
  }

  private static Capture parse(String json) {
    return Capture.parse(new Json(json.getBytes(UTF_8)));
  }
}
