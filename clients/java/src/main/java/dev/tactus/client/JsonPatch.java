package dev.tactus.client;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The operations of RFC 6902 that a server sends: add, remove and replace. */
final class JsonPatch {
  private static final JsonPointer STATE = JsonPointer.compile("/state");

  private JsonPatch() {}

  /**
   * Returns the patched state, and leaves both arguments as they were.
   *
   * @throws IllegalArgumentException if the patch doesn't fit the state
   */
  static JsonNode apply(JsonNode state, JsonNode patch) {
    // Under a holder, the whole state is replaced as any member is.
    ObjectNode holder = JsonNodeFactory.instance.objectNode().set("state", state.deepCopy());
    for (JsonNode operation : patch) {
      if (!tryApply(operation, holder)) {
        throw new IllegalArgumentException(
            "can't %s %s".formatted(operation.path("op").asText(), operation.path("path")));
      }
    }
    return holder.path("state");
  }

  private static boolean tryApply(JsonNode operation, ObjectNode holder) {
    String op = operation.path("op").asText();
    boolean removes = op.equals("remove") || op.equals("replace");
    boolean adds = op.equals("add") || op.equals("replace");
    if (!operation.path("path").isTextual() || !(adds ? operation.has("value") : removes)) {
      return false;
    }
    JsonPointer path = STATE.append(JsonPointer.compile(operation.path("path").asText()));
    if (removes && holder.at(path).isMissingNode()) {
      return false;
    }
    JsonNode parent = holder.at(path.head());
    JsonNode value = operation.path("value").deepCopy();
    String name = path.last().getMatchingProperty();
    if (parent instanceof ObjectNode object) {
      if (adds) {
        object.set(name, value);
      } else {
        object.remove(name);
      }
      return true;
    }
    int index = name.equals("-") ? parent.size() : path.last().getMatchingIndex();
    if (!(parent instanceof ArrayNode array) || index < 0 || index > array.size()) {
      return false;
    }
    if (removes) {
      array.remove(index);
    }
    if (adds) {
      array.insert(index, value);
    }
    return true;
  }
}
