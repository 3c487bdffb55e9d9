package dev.tactus.client;

import com.fasterxml.jackson.core.JsonPointer;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The listeners for one map or list in a room's state, for {@link Room#watch}. Each method changes
 * this object, and returns it; a room reads it once.
 *
 * <pre>{@code
 * room.watch(
 *     new Entities<>("ships", Ship.class)
 *         .onAdd((ship, key) -> radar.put(key, ship))
 *         .onRemove((ship, key) -> radar.remove(key)));
 * }</pre>
 *
 * <p>An entity's key is its key in a map. In a list it is its field {@code id}, or its index if it
 * has none. A null is no entity.
 *
 * @param <T> what each entity is read as, as by {@link Data#as}
 */
public final class Entities<T> {
  /** Hears an entity that has changed. */
  @FunctionalInterface
  public interface ChangeListener<T> {
    void accept(T entity, String key, T previous);
  }

  final JsonPointer path;
  final Class<T> type;
  @Nullable BiConsumer<T, String> added;
  @Nullable ChangeListener<T> changed;
  @Nullable BiConsumer<T, String> removed;

  /**
   * The entities at this path.
   *
   * @param path names with dots between them, such as {@code world.ships}, or a JSON Pointer. The
   *     empty path is the state itself.
   */
  public Entities(String path, Class<T> type) {
    this.path = pointerTo(path);
    this.type = type;
  }

  private static JsonPointer pointerTo(String path) {
    if (path.isEmpty() || path.startsWith("/")) {
      return JsonPointer.compile(path);
    }
    JsonPointer pointer = JsonPointer.empty();
    for (String name : path.split("\\.", -1)) {
      pointer = pointer.appendProperty(name);
    }
    return pointer;
  }

  /** Hears each entity that is there already, and each that comes later. */
  public Entities<T> onAdd(BiConsumer<T, String> listener) {
    added = listener;
    return this;
  }

  /** Hears each entity that differs, at any depth, from what it was in the last state. */
  public Entities<T> onChange(ChangeListener<T> listener) {
    changed = listener;
    return this;
  }

  /** Hears each entity that is gone, as it last was. */
  public Entities<T> onRemove(BiConsumer<T, String> listener) {
    removed = listener;
    return this;
  }
}
