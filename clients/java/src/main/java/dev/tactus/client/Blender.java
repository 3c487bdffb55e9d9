package dev.tactus.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Finds the blended numbers of a tree, and blends two trees by the rule of the server's rewind. */
final class Blender {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  enum Mode {
    FIXED,
    LINEAR,
    ANGLE
  }

  interface Replacer {
    double replace(double number, String path, Mode mode);
  }

  private final Set<String> blended;
  private final Set<String> angles;
  private final double fullTurn;

  Blender(Blending options) {
    this.blended = options.blended;
    this.angles = options.angles;
    this.fullTurn = options.fullTurn;
  }

  /** What to add to one number to reach another. */
  double difference(double from, double to, Mode mode) {
    return mode == Mode.ANGLE ? Math.IEEEremainder(to - from, fullTurn) : to - from;
  }

  /** All that isn't blended, or has no partner in the later tree, is as in the earlier one. */
  JsonNode between(JsonNode earlier, JsonNode later, double fraction) {
    return between(earlier, later, fraction, Mode.FIXED);
  }

  @SuppressWarnings("ReferenceEquality") // States share their unchanged parts.
  private JsonNode between(JsonNode earlier, JsonNode later, double fraction, Mode mode) {
    if (earlier == later) {
      return earlier;
    }
    if (mode != Mode.FIXED && earlier.isNumber() && later.isNumber()) {
      double change = difference(earlier.asDouble(), later.asDouble(), mode);
      return change == 0 ? earlier : NODES.numberNode(earlier.asDouble() + change * fraction);
    }
    if (earlier.isArray() && later.isArray()) {
      IntFunction<JsonNode> partners = partners(earlier, later);
      ArrayNode list = NODES.arrayNode(earlier.size());
      for (int i = 0; i < earlier.size(); i++) {
        list.add(between(earlier.get(i), partners.apply(i), fraction, mode));
      }
      return list;
    }
    if (earlier.isObject() && later.isObject()) {
      ObjectNode object = NODES.objectNode();
      earlier.forEachEntry(
          (key, member) ->
              object.set(key, between(member, later.path(key), fraction, modeOf(key, mode))));
      return object;
    }
    return earlier;
  }

  /** A copy of the tree with each blended number replaced. A whole number stays whole. */
  JsonNode map(JsonNode tree, Replacer replacer) {
    // A bare number or vector has no name to go by.
    boolean isBare = !tree.isObject() && tree.valueStream().allMatch(JsonNode::isNumber);
    return map(tree, replacer, "", isBare ? Mode.LINEAR : Mode.FIXED);
  }

  private JsonNode map(JsonNode tree, Replacer replacer, String path, Mode mode) {
    if (tree.isArray()) {
      List<String> ids = idsOf(tree);
      ArrayNode list = NODES.arrayNode(tree.size());
      for (int i = 0; i < tree.size(); i++) {
        String key = ids == null ? Integer.toString(i) : ids.get(i);
        list.add(map(tree.get(i), replacer, path + "/" + key, mode));
      }
      return list;
    }
    if (tree.isObject()) {
      ObjectNode object = NODES.objectNode();
      tree.forEachEntry(
          (key, member) ->
              object.set(key, map(member, replacer, path + "/" + key, modeOf(key, mode))));
      return object;
    }
    if (mode == Mode.FIXED || !tree.isNumber()) {
      return tree;
    }
    double number = replacer.replace(tree.asDouble(), path, mode);
    if (number == tree.asDouble()) {
      return tree;
    }
    return tree.isIntegralNumber()
        ? NODES.numberNode(Math.round(number))
        : NODES.numberNode(number);
  }

  private Mode modeOf(String key, Mode outer) {
    if (angles.contains(key)) {
      return Mode.ANGLE;
    }
    return outer == Mode.FIXED && blended.contains(key) ? Mode.LINEAR : outer;
  }

  /** Elements pair up by id, or else by index if the lists are equally long. */
  private static IntFunction<JsonNode> partners(JsonNode earlier, JsonNode later) {
    List<String> oldIds = idsOf(earlier);
    List<String> newIds = idsOf(later);
    if (oldIds == null || newIds == null) {
      return i -> earlier.size() == later.size() ? later.get(i) : MissingNode.getInstance();
    }
    Map<String, JsonNode> byId = new HashMap<>();
    for (int i = 0; i < newIds.size(); i++) {
      byId.put(newIds.get(i), later.get(i));
    }
    return i -> byId.getOrDefault(oldIds.get(i), MissingNode.getInstance());
  }

  /** The keys of a list whose elements have ids. Their order tells those with the same id apart. */
  private static @Nullable List<String> idsOf(JsonNode list) {
    Map<String, Integer> counts = new HashMap<>();
    List<String> keys = new ArrayList<>();
    for (JsonNode element : list) {
      JsonNode id = element.path("id");
      if (!id.isNumber() && !id.isTextual() && !element.isNull()) {
        return null;
      }
      keys.add(id.asText() + " " + counts.merge(id.asText(), 1, Integer::sum));
    }
    return keys;
  }
}
