package dev.tactus.client;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells the listeners of one {@link Entities} how each state differs from the last. It compares
 * states and not deltas, so it doesn't matter how they came.
 */
final class EntityWatcher<T> {
  private final JsonPointer path;
  private final Class<T> type;
  private final @Nullable BiConsumer<T, String> added;
  private final Entities.@Nullable ChangeListener<T> changed;
  private final @Nullable BiConsumer<T, String> removed;

  /** Each call is an event of its own, so that one may throw or cancel as any listener may. */
  private final Listeners<Runnable> calls = new Listeners<>();

  private final Subscription calling = calls.add(Runnable::run);
  private JsonNode collection = MissingNode.getInstance();
  private Map<String, JsonNode> entities = Map.of();

  EntityWatcher(Entities<T> wanted) {
    path = wanted.path;
    type = wanted.type;
    added = wanted.added;
    changed = wanted.changed;
    removed = wanted.removed;
  }

  /** Safe on any thread. */
  void stop() {
    calling.cancel();
  }

  // States share their unchanged parts, and a container's equals tests for that first.
  @SuppressWarnings("ReferenceEquality")
  void onState(JsonNode state) {
    JsonNode next = state.at(path);
    if (next == collection) {
      return;
    }
    Map<String, JsonNode> before = entities;
    collection = next;
    entities = entitiesIn(next);
    before.forEach(
        (key, entity) -> {
          if (removed != null && !entities.containsKey(key)) {
            calls.tell(() -> removed.accept(read(entity), key));
          }
        });
    entities.forEach(
        (key, entity) -> {
          JsonNode previous = before.get(key);
          if (added != null && previous == null) {
            calls.tell(() -> added.accept(read(entity), key));
          } else if (changed != null && previous != null && !entity.equals(previous)) {
            calls.tell(() -> changed.accept(read(entity), key, read(previous)));
          }
        });
  }

  private T read(JsonNode entity) {
    return Data.ofTree(entity).as(type);
  }

  private static Map<String, JsonNode> entitiesIn(JsonNode collection) {
    Map<String, JsonNode> entities = new LinkedHashMap<>();
    if (collection.isArray()) {
      for (int index = 0; index < collection.size(); index++) {
        entities.put(keyOf(collection.get(index), index), collection.get(index));
      }
    } else {
      collection.properties().forEach(entry -> entities.put(entry.getKey(), entry.getValue()));
    }
    entities.values().removeIf(JsonNode::isNull);
    return entities;
  }

  private static String keyOf(JsonNode entity, int index) {
    if (!entity.hasNonNull("id")) {
      return Integer.toString(index);
    }
    JsonNode id = entity.get("id");
    return id.isContainerNode() ? id.toString() : id.asText();
  }
}
