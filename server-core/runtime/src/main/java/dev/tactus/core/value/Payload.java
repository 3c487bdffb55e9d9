package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.List;

/** A value on its way to another service, safe from later changes by its sender. */
public sealed interface Payload {
  Payload NONE = new None();

  record None() implements Payload {}

  /** A deeply immutable value. {@code sender} can encode it, if the receiver needs a copy. */
  record Shared(Object value, Values sender) implements Payload {}

  /** Any other value, copied when sent. {@code bytesAt} lists the strings that are bytes. */
  record Copied(Json json, List<JsonPointer> bytesAt) implements Payload {
    public Copied(Json json) {
      this(json, List.of());
    }

    /** Turns those strings of its tree back into bytes. */
    JsonNode withBytes(JsonNode tree) {
      for (JsonPointer place : bytesAt) {
        JsonNode bytes = new BinaryNode(Base64.getDecoder().decode(tree.at(place).asText()));
        if (place.matches()) {
          return bytes;
        } else if (tree.at(place.head()) instanceof ArrayNode list) {
          list.set(place.last().getMatchingIndex(), bytes);
        } else if (tree.at(place.head()) instanceof ObjectNode object) {
          object.set(place.last().getMatchingProperty(), bytes);
        }
      }
      return tree;
    }
  }
}
