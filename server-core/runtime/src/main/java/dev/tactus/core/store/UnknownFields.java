package dev.tactus.core.store;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.core.value.SealedTypes;
import dev.tactus.core.value.Values;
import dev.tactus.spi.lua.LuaValue;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Preserves stored fields that an update's type lacks, which another build may have written. Each
 * object of the new value gets those of the old object that it came from, and the update is refused
 * if that can't be told.
 */
final class UnknownFields {
  /** The old value as the update's type sees it. */
  private final JsonNode known;

  private final IdentityHashMap<JsonNode, JsonNode> storedOf = new IdentityHashMap<>();

  /** The node in {@link #known} of each Java object that the update was given. */
  private final IdentityHashMap<Object, JsonNode> knownOf = new IdentityHashMap<>();

  /** The Java object behind each node of the new value. */
  private final IdentityHashMap<JsonNode, Object> sourceOf = new IdentityHashMap<>();

  /** The nodes in {@link #known} whose objects are still in the new value. */
  private final Set<JsonNode> kept = Collections.newSetFromMap(new IdentityHashMap<>());

  /**
   * The sets whose order comes from their members' values, and so says nothing of their origins.
   */
  private final Set<JsonNode> sorted = Collections.newSetFromMap(new IdentityHashMap<>());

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
    sources.forEach(
        (place, source) -> {
          if (source instanceof Set) {
            sorted.add(tree.at(place));
          } else {
            onObject.accept(tree.at(place), source);
          }
        });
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
    fill(wanted, known, "");
    return wanted;
  }

  /** {@code before} is what the old value had in the node's place. */
  private void fill(JsonNode wanted, JsonNode before, String path) {
    if (wanted.isArray()) {
      List<JsonNode> origins = new ListMatch(this, wanted, before, path).origins();
      for (int i = 0; i < wanted.size(); i++) {
        fill(wanted.get(i), origins.get(i), path + "/" + i);
      }
    } else if (wanted instanceof ObjectNode object) {
      JsonNode origin =
          knownOf.getOrDefault(
              sourceOf.get(object), isCopyOf(before, object) ? before : MissingNode.getInstance());
      object.forEachEntry((name, field) -> fill(field, origin.path(name), path + "/" + name));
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

  /** The old node of a Java object that the update has kept, or null for any other. */
  @Nullable JsonNode sameObjectAs(JsonNode wanted) {
    return knownOf.get(sourceOf.get(wanted));
  }

  boolean isSorted(JsonNode list) {
    return sorted.contains(list);
  }

  boolean isKept(JsonNode old) {
    return kept.contains(old);
  }

  /**
   * The unknown fields in an old node, by path. Those of kept objects in it are safe, so left out.
   */
  Map<String, JsonNode> within(JsonNode old) {
    Map<String, JsonNode> found = new HashMap<>();
    collect(old, "", found);
    return found;
  }

  private void collect(JsonNode old, String path, Map<String, JsonNode> found) {
    if (!path.isEmpty() && isKept(old)) {
      return;
    }
    for (int i = 0; old.isArray() && i < old.size(); i++) {
      collect(old.get(i), path + "/" + i, found);
    }
    for (Map.Entry<String, JsonNode> field :
        storedOf.getOrDefault(old, MissingNode.getInstance()).properties()) {
      String place = path + "/" + field.getKey();
      if (old.has(field.getKey())) {
        collect(old.get(field.getKey()), place, found);
      } else if (!field.getValue().isNull()) {
        found.put(place, field.getValue());
      }
    }
  }
}
