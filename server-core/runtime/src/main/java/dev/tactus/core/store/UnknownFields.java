package dev.tactus.core.store;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.core.value.SealedTypes;
import dev.tactus.core.value.Values;
import dev.tactus.spi.lua.LuaValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Preserves stored fields that an update's type lacks, which another build may have written. Each
 * object of the new value gets those of the old object that it came from, and none if that can't be
 * told.
 */
final class UnknownFields {
  /** The fields that identify a list's element. The first that it has is used. */
  private static final List<String> IDS = List.of("id", "uuid", "key", "name");

  /** The old value as the update's type sees it. */
  private final JsonNode known;

  private final IdentityHashMap<JsonNode, JsonNode> storedOf = new IdentityHashMap<>();

  /** The node in {@link #known} of each Java object that the update was given. */
  private final IdentityHashMap<Object, JsonNode> knownOf = new IdentityHashMap<>();

  /** The Java object behind each node of the new value. */
  private final IdentityHashMap<JsonNode, Object> sourceOf = new IdentityHashMap<>();

  /** The nodes in {@link #known} whose objects are still in the new value. */
  private final Set<JsonNode> kept = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Values values;

  /** Call before the update, which may change {@code old} in place. */
  UnknownFields(Values values, String stored, Object old) {
    this.values = values;
    this.known = trace(old, (node, source) -> knownOf.put(source, node));
    pair(StoredJson.tree(stored), known);
  }

  private JsonNode trace(Object value, BiConsumer<JsonNode, Object> onObject) {
    Map<JsonPointer, Object> sources = new LinkedHashMap<>();
    JsonNode tree = StoredJson.tree(values.trace(value, sources::put).toString());
    sources.forEach((place, source) -> onObject.accept(tree.at(place), source));
    return tree;
  }

  private void pair(JsonNode stored, JsonNode seen) {
    if (stored.isObject() && seen.isObject()) {
      storedOf.put(seen, stored);
      seen.forEachEntry((name, field) -> pair(stored.path(name), field));
    } else if (stored.isArray() && seen.isArray() && stored.size() == seen.size()) {
      List<JsonNode> elements = Format1Fields.inOrderOf(seen, stored);
      for (int i = 0; i < seen.size(); i++) {
        pair(elements.get(i), seen.get(i));
      }
    }
  }

  /** The new value, with the fields that its type lacks. */
  JsonNode addTo(Object changed) {
    JsonNode wanted = trace(changed, sourceOf::put);
    sourceOf.values().stream().map(knownOf::get).filter(Objects::nonNull).forEach(kept::add);
    fill(wanted, known);
    return wanted;
  }

  /** {@code before} is what the old value had in the node's place. */
  private void fill(JsonNode wanted, JsonNode before) {
    if (wanted.isArray()) {
      List<JsonNode> origins = originsOf(wanted, before);
      for (int i = 0; i < wanted.size(); i++) {
        fill(wanted.get(i), origins.get(i));
      }
    } else if (wanted instanceof ObjectNode object) {
      JsonNode origin =
          knownOf.getOrDefault(
              sourceOf.get(object), isCopyOf(before, object) ? before : MissingNode.getInstance());
      object.forEachEntry((name, field) -> fill(field, origin.path(name)));
      boolean isMap = sourceOf.get(object) instanceof Map; // Its keys are data, and not fields.
      for (Map.Entry<String, JsonNode> field :
          storedOf.getOrDefault(origin, MissingNode.getInstance()).properties()) {
        if (isMap ? field.getKey().equals(LuaValue.NUMBER_KEYS) : !origin.has(field.getKey())) {
          object.putIfAbsent(field.getKey(), field.getValue());
        }
      }
    }
  }

  /** Whether an object is a changed copy of the one whose place it has, and not a replacement. */
  private boolean isCopyOf(JsonNode before, JsonNode wanted) {
    JsonNode stored = storedOf.getOrDefault(before, MissingNode.getInstance());
    return !kept.contains(before)
        && before.path(SealedTypes.TAG).equals(wanted.path(SealedTypes.TAG))
        && (!stored.hasNonNull("id") || before.path("id").equals(wanted.path("id")));
  }

  /** The old element that each new one is a copy of, perhaps with changes. */
  private static List<JsonNode> originsOf(JsonNode wanted, JsonNode before) {
    boolean isGrid =
        wanted.size() == before.size() && wanted.valueStream().allMatch(JsonNode::isArray);
    if (before.isArray() && (isGrid || wanted.equals(before))) {
      return before.valueStream().toList();
    }
    JsonNode[] origins = new JsonNode[wanted.size()];
    Arrays.fill(origins, MissingNode.getInstance());
    if (before.isArray()) {
      matchBy(UnknownFields::idOf, wanted, before, origins);
      matchBy(Optional::of, wanted, before, origins);
    }
    return List.of(origins);
  }

  /** Matches the elements whose key occurs just once in each list. */
  private static void matchBy(
      Function<JsonNode, Optional<JsonNode>> keyOf,
      JsonNode wanted,
      JsonNode before,
      JsonNode[] origins) {
    Map<JsonNode, List<Integer>> old = placesBy(keyOf, before);
    placesBy(keyOf, wanted)
        .forEach(
            (key, places) -> {
              List<Integer> from = old.getOrDefault(key, List.of());
              if (places.size() == 1 && from.size() == 1) {
                origins[places.get(0)] = before.get(from.get(0));
              }
            });
  }

  private static Map<JsonNode, List<Integer>> placesBy(
      Function<JsonNode, Optional<JsonNode>> keyOf, JsonNode list) {
    Map<JsonNode, List<Integer>> places = new HashMap<>();
    for (int i = 0; i < list.size(); i++) {
      int place = i;
      keyOf
          .apply(list.get(i))
          .ifPresent(key -> places.computeIfAbsent(key, first -> new ArrayList<>(1)).add(place));
    }
    return places;
  }

  /** An element's id, or else its text and its references to other things, if it has any. */
  private static Optional<JsonNode> idOf(JsonNode element) {
    Optional<JsonNode> id = IDS.stream().filter(element::hasNonNull).findFirst().map(element::get);
    if (id.isPresent()) {
      return id;
    }
    ObjectNode names = JsonNodeFactory.instance.objectNode();
    element
        .propertyStream()
        .filter(field -> !field.getKey().equals(SealedTypes.TAG))
        .filter(
            field ->
                field.getValue().isTextual()
                    || field.getKey().endsWith("Id")
                    || field.getKey().endsWith("_id"))
        .forEach(field -> names.set(field.getKey(), field.getValue()));
    return names.isEmpty() ? Optional.empty() : Optional.of(names);
  }
}
