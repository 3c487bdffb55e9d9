package dev.tactus.core.room;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The RFC 6902 patch from one JSON value to another, in time proportional to their size. */
final class JsonPatch {
  private final ArrayNode operations = JsonNodeFactory.instance.arrayNode();
  private final StringBuilder path = new StringBuilder();

  private JsonPatch() {}

  static ArrayNode between(JsonNode before, JsonNode after) {
    JsonPatch patch = new JsonPatch();
    patch.compare(before, after);
    return patch.operations;
  }

  private void compare(JsonNode before, JsonNode after) {
    if (before.isObject() && after.isObject()) {
      compareObjects(before, after);
    } else if (before.isArray() && after.isArray()) {
      compareArrays(before, after);
    } else if (!before.equals(after)) {
      add("replace").set("value", after);
    }
  }

  private void compareObjects(JsonNode before, JsonNode after) {
    for (Map.Entry<String, JsonNode> field : before.properties()) {
      compareAt(field.getKey(), field.getValue(), after.get(field.getKey()));
    }
    for (Map.Entry<String, JsonNode> field : after.properties()) {
      if (!before.has(field.getKey())) {
        compareAt(field.getKey(), null, field.getValue());
      }
    }
  }

  /** The common end is set aside, so that one element put in or taken out is one operation. */
  private void compareArrays(JsonNode before, JsonNode after) {
    int oldEnd = before.size();
    int newEnd = after.size();
    while (oldEnd != newEnd
        && Math.min(oldEnd, newEnd) > 0
        && before.get(oldEnd - 1).equals(after.get(newEnd - 1))) {
      oldEnd--;
      newEnd--;
    }
    for (int i = 0; i < newEnd; i++) {
      compareAt(Integer.toString(i), i < oldEnd ? before.get(i) : null, after.get(i));
    }
    for (int i = oldEnd - 1; i >= newEnd; i--) {
      compareAt(Integer.toString(i), before.get(i), null);
    }
  }

  private void compareAt(String step, @Nullable JsonNode before, @Nullable JsonNode after) {
    if (before != null && before.isValueNode() && before.equals(after)) {
      return;
    }
    int parent = path.length();
    path.append('/').append(step.replace("~", "~0").replace("/", "~1"));
    if (after == null) {
      add("remove");
    } else if (before == null) {
      add("add").set("value", after);
    } else {
      compare(before, after);
    }
    path.setLength(parent);
  }

  private ObjectNode add(String operation) {
    return operations.addObject().put("op", operation).put("path", path.toString());
  }
}
