package dev.tactus.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.CaptureJson;
import dev.tactus.core.value.Json;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonPatchTest {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final List<String> NAMES =
      List.of("a", "b", "", "~", "/", "~a", "0", "-", "名", "\"},", "\\", "\n", "😀");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Random random = new Random(1);

  /** The patches are applied by another implementation than ours. */
  @Test
  void patchesAlwaysRebuildTheState() throws IOException {
    JsonNode state = value(4);
    for (int step = 0; step < 20_000; step++) {
      JsonNode next = step % 20 == 0 ? value(4) : mutate(state.deepCopy());
      JsonNode patch = JSON.readTree(between(write(state, step), write(next, step)));

      assertThat(io.fabric8.zjsonpatch.JsonPatch.apply(patch, state))
          .as("%s on %s", patch, state)
          .isEqualTo(next);
      assertThat(patch.isEmpty()).isEqualTo(state.equals(next));
      state = next;
    }
  }

  @Test
  void oneElementTakenOutOfAListIsOneOperation() {
    ArrayNode before = NODES.arrayNode().add(1).add(2).add(3).add(4);
    assertThat(between(before.toString(), "[1,3,4]"))
        .hasToString("[{\"op\":\"remove\",\"path\":\"/1\"}]");
  }

  /**
   * Stated here because that implementation misreads {@code ~00} and {@code ~01}, against RFC 6901.
   */
  @Test
  void aNameThatLooksEscapedIsEscapedToo() {
    assertThat(between("{\"~1\":0}", "{}")).hasToString("[{\"op\":\"remove\",\"path\":\"/~01\"}]");
  }

  /** A game's raw JSON may have spaces, and escapes that Jackson wouldn't write. */
  private static String write(JsonNode value, int step) throws IOException {
    return step % 3 == 0
        ? value.toPrettyString().replace("/", "\\/")
        : new String(JSON.writeValueAsBytes(value), UTF_8);
  }

  private JsonNode value(int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 8)) {
      case 0 -> NODES.nullNode();
      case 1 -> NODES.numberNode(random.nextInt(3));
      case 2 -> NODES.textNode(name());
      case 3, 4, 5 ->
          NODES
              .arrayNode()
              .addAll(Stream.generate(() -> value(depth - 1)).limit(random.nextInt(5)).toList());
      default -> {
        ObjectNode object = NODES.objectNode();
        IntStream.range(0, random.nextInt(5)).forEach(i -> object.set(name(), value(depth - 1)));
        yield object;
      }
    };
  }

  private JsonNode mutate(JsonNode node) {
    int change = random.nextInt(3);
    if (node instanceof ArrayNode array && !array.isEmpty()) {
      int at = random.nextInt(array.size());
      switch (change) {
        case 0 -> array.remove(at);
        case 1 -> array.insert(at, value(2));
        default -> array.set(at, mutate(array.get(at)));
      }
      return array;
    }
    if (node instanceof ObjectNode object) {
      String name = name();
      return change == 0
          ? object.without(name)
          : object.set(name, object.has(name) ? mutate(object.get(name)) : value(2));
    }
    return value(2);
  }

  private String name() {
    return NAMES.get(random.nextInt(NAMES.size()));
  }

  private static String between(String before, String after) {
    return CaptureJson.write(json -> JsonPatch.write(parse(before), parse(after), json)).toString();
  }

  private static Capture parse(String json) {
    return Capture.parse(new Json(json.getBytes(UTF_8)));
  }
}
