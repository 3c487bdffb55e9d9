package dev.tactus.core.capture;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.core.value.ShownField;
import dev.tactus.core.value.Values;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Walks a view beside its capture, to give the game its own object for each entity. */
public final class Weigher {
  private final Layouts layouts;
  private final Capturer capturer;

  public Weigher(Values values) {
    this.layouts = values.cached(Layouts.class, () -> new Layouts(values));
    this.capturer = new Capturer(values);
  }

  /** Weighs in the order of the capture. Throws what the game throws. */
  public Weights weigh(@Nullable Object view, Capture capture, Scale scale) {
    capturer.onStepBegins();
    return weigh(view, capture.root(), List.of(), scale);
  }

  private Weights weigh(@Nullable Object value, Object captured, List<Object> path, Scale scale) {
    if (value instanceof Optional<?> optional) {
      return weigh(optional.orElse(null), captured, path, scale);
    } else if (value == null || !(captured instanceof Composite part)) {
      return Weights.EQUAL;
    } else if (Entities.areIn(part, path.isEmpty())) {
      double[] weights =
          membersOf(scale.membersAt().apply(value, path), part).stream()
              .mapToDouble(entity -> entity == null ? 1 : scale.weight().applyAsDouble(entity))
              .map(weight -> weight > 0 ? weight : 0)
              .toArray();
      return new Weights(
          weights, inside(value, part, i -> Entities.isContainer(part, i), path, scale));
    } else {
      return new Weights(new double[0], inside(value, part, i -> part.depth() > 1, path, scale));
    }
  }

  private Weights[] inside(
      Object value, Composite part, IntPredicate mayHoldEntities, List<Object> path, Scale scale) {
    List<?> members =
        IntStream.range(0, part.size()).anyMatch(mayHoldEntities)
            ? membersOf(value, part)
            : List.of();
    Keys keys = part.keys();
    Weights[] inside = new Weights[members.size()];
    for (int i = 0; i < inside.length; i++) {
      List<Object> deeper = new ArrayList<>(path);
      deeper.add(keys == null ? (Object) i : keys.name(i));
      inside[i] =
          mayHoldEntities.test(i)
              ? weigh(members.get(i), part.member(i), deeper, scale)
              : Weights.EQUAL;
    }
    return inside;
  }

  /** In the order of the capture's members. It lacks those that a serializer has made up. */
  private List<?> membersOf(Object value, Composite part) {
    Keys keys = part.keys();
    if (keys == null) {
      List<?> elements = elementsOf(value);
      if (elements.size() != part.size()) {
        return List.of();
      }
      return value instanceof Set ? inOrderOf(part, elements) : elements;
    } else if (value instanceof Map<?, ?> map) {
      return pick(new ArrayList<>(map.values()), keys.indexesIn(keysOf(map)));
    }
    return IntStream.range(0, keys.size()).mapToObj(i -> fieldOf(value, keys.name(i))).toList();
  }

  private static List<?> elementsOf(Object value) {
    if (value instanceof Collection<?> collection) {
      return new ArrayList<>(collection);
    } else if (value instanceof JsonNode tree) {
      return tree.valueStream().toList();
    }
    int length = value.getClass().isArray() ? Array.getLength(value) : 0;
    return IntStream.range(0, length).mapToObj(i -> Array.get(value, i)).toList();
  }

  /** A set is captured in another order than its own. */
  private List<?> inOrderOf(Composite part, List<?> elements) {
    Composite own = (Composite) capturer.capture(elements).root();
    return part.ids() == null || own.ids() == null
        ? List.of()
        : pick(elements, Alignment.of(own, part));
  }

  private static List<?> pick(List<?> values, int[] indexes) {
    return Arrays.stream(indexes).mapToObj(i -> i < 0 ? null : values.get(i)).toList();
  }

  private Keys keysOf(Map<?, ?> map) {
    Set<?> keys = map.keySet();
    return keys.stream().allMatch(key -> key != null && Scalars.isWhole(key))
        ? Keys.of(keys.stream().mapToLong(key -> ((Number) key).longValue()).toArray())
        : Keys.of(keys.stream().map(this::nameOf).toArray(String[]::new));
  }

  private String nameOf(@Nullable Object key) {
    if (key == null || key instanceof String) {
      return String.valueOf(key);
    }
    Keys shown = ((Composite) capturer.capture(Map.of(key, 0)).root()).keys();
    return requireNonNull(shown).name(0);
  }

  private @Nullable Object fieldOf(Object value, String name) {
    if (value instanceof JsonNode tree) {
      return tree.get(name);
    }
    Layout layout = layouts.of(value.getClass());
    for (ShownField field : layout.fields()) {
      if (field.name().equals(name)) {
        return field.get(value);
      }
    }
    return declaredFieldOf(value, name);
  }

  /** A class with Jackson's annotations has no layout, but its fields mostly keep their names. */
  private static @Nullable Object declaredFieldOf(Object value, String name) {
    try {
      Field field = value.getClass().getDeclaredField(name);
      boolean isReadable = !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible();
      return isReadable ? field.get(value) : null;
    } catch (ReflectiveOperationException madeUp) {
      return null;
    }
  }
}
