package dev.tactus.core.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@link UnknownFields} for the rooms of format 1, whose digests depend on these very rules. */
final class Format1Fields {
  private Format1Fields() {}

  /**
   * Returns {@code wanted} with what {@code stored} has and {@code known} doesn't.
   *
   * @param known the stored value as the writer's type saw it
   */
  static JsonNode keep(JsonNode stored, JsonNode known, JsonNode wanted) {
    if (stored.isObject() && known.isObject() && wanted instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> field : stored.properties()) {
        String name = field.getKey();
        if (known.has(name) && object.has(name)) {
          object.set(name, keep(field.getValue(), known.path(name), object.path(name)));
        } else if (!known.has(name)) {
          object.putIfAbsent(name, field.getValue());
        }
      }
    } else if (stored.isArray()
        && stored.size() == known.size()
        && wanted instanceof ArrayNode array) {
      keepInElements(inOrderOf(known, stored), known, array);
    }
    return wanted;
  }

  /**
   * Reorders {@code stored} to match {@code known}. Sets are sorted by all their members' fields,
   * so a type with fewer fields may sort them differently.
   */
  static List<JsonNode> inOrderOf(JsonNode known, JsonNode stored) {
    List<JsonNode> all = Stream.concat(stored.valueStream(), known.valueStream()).toList();
    List<String> shared =
        known
            .path(0)
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(name -> all.stream().allMatch(element -> element.path(name).isValueNode()))
            .toList();
    Function<JsonNode, List<JsonNode>> identity =
        element -> shared.stream().map(element::path).toList();
    Map<List<JsonNode>, Deque<JsonNode>> candidates =
        stored
            .valueStream()
            .collect(Collectors.groupingBy(identity, Collectors.toCollection(ArrayDeque::new)));
    List<JsonNode> ordered = new ArrayList<>();
    for (JsonNode element : known) {
      Deque<JsonNode> same = candidates.get(identity.apply(element));
      if (same == null || same.isEmpty()) {
        return stored.valueStream().toList(); // The type reads some field as another value.
      }
      ordered.add(same.remove());
    }
    return ordered;
  }

  /**
   * An unchanged element is matched by its value. A changed one is matched by its index, if no
   * other element matched that index.
   */
  private static void keepInElements(List<JsonNode> stored, JsonNode known, ArrayNode wanted) {
    Map<JsonNode, Deque<Integer>> places = new HashMap<>();
    for (int i = 0; i < known.size(); i++) {
      places.computeIfAbsent(known.get(i), value -> new ArrayDeque<>(1)).add(i);
    }
    Set<Integer> claimed = new HashSet<>();
    List<Integer> changed = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      Deque<Integer> same = places.get(wanted.get(i));
      if (same == null || same.isEmpty()) {
        changed.add(i);
      } else {
        int from = same.remove();
        claimed.add(from);
        wanted.set(i, keep(stored.get(from), known.get(from), wanted.get(i).deepCopy()));
      }
    }
    for (int i : changed) {
      if (wanted.size() == known.size() && !claimed.contains(i)) {
        wanted.set(i, keep(stored.get(i), known.get(i), wanted.get(i)));
      }
    }
  }
}
