package dev.tactus.core.value;

import com.fasterxml.jackson.core.Base64Variant;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Notes where bytes are written, since in JSON they look like any other string. */
final class ByteFinder extends JsonGeneratorDelegate {
  final List<JsonPointer> found = new ArrayList<>(0);

  ByteFinder(JsonGenerator json) {
    super(json, false);
  }

  @Override
  public void writeBinary(Base64Variant variant, byte[] data, int offset, int length)
      throws IOException {
    super.writeBinary(variant, data, offset, length);
    found.add(getOutputContext().pathAsPointer());
  }

  /** Turns the strings at those places back into bytes. */
  static JsonNode restore(JsonNode tree, List<JsonPointer> found) {
    for (JsonPointer place : found) {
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
