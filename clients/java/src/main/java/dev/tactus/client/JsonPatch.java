package dev.tactus.client;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** The operations of RFC 6902 that a server sends: add, remove and replace. */
final class JsonPatch {
  private static final JsonPointer STATE = JsonPointer.compile("/state");

  private JsonPatch() {}

  /**
   * Returns the patched state, which shares with the old one all that the patch didn't touch. Both
   * arguments are left as they were.
   *
   * @throws IllegalArgumentException if the patch doesn't fit the state
   */
  static JsonNode apply(JsonNode state, JsonNode patch) {
    // Under a holder, the whole state is replaced as any member is.
    ObjectNode holder = JsonNodeFactory.instance.objectNode().set("state", state);
    Set<JsonNode> copies = Collections.newSetFromMap(new IdentityHashMap<>());
    for (JsonNode operation : patch) {
      if (!tryApply(operation, holder, copies)) {
        throw new IllegalArgumentException(
            "can't %s %s".formatted(operation.path("op").asText(), operation.path("path")));
      }
    }
    return holder.path("state");
  }

  private static boolean tryApply(JsonNode operation, ObjectNode holder, Set<JsonNode> copies) {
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
    JsonNode parent = copyDownTo(path.head(), holder, copies);
    JsonNode value = operation.path("value");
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

  /** Replaces each container on the path with a shallow copy, unless it is one of those. */
  private static JsonNode copyDownTo(JsonPointer path, JsonNode holder, Set<JsonNode> copies) {
    JsonNode parent = holder;
    for (JsonPointer rest = path; !rest.matches(); rest = rest.tail()) {
      String name = rest.getMatchingProperty();
      JsonNode child = parent.isArray() ? parent.path(rest.getMatchingIndex()) : parent.path(name);
      if (child.isContainerNode() && !copies.contains(child)) {
        child =
            child instanceof ArrayNode list
                ? list.arrayNode().addAll(list)
                : JsonNodeFactory.instance.objectNode().setAll((ObjectNode) child);
        copies.add(child);
        if (parent instanceof ArrayNode list) {
          list.set(rest.getMatchingIndex(), child);
        } else {
          ((ObjectNode) parent).set(name, child);
        }
      }
      parent = child;
    }
    return parent;
  }
}
