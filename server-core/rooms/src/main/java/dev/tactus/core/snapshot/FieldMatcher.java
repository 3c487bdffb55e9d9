package dev.tactus.core.snapshot;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each field of a class what another build has saved under its name. */
final class FieldMatcher {
  /** The part for a field that the other build didn't have, and that has no initial value. */
  static final Object NEW = new Object();

  private FieldMatcher() {}

  /** Puts a node's parts in the order of its shape. Throws if that would drop a value. */
  static void match(Node node, Shapes shapes) {
    Shape shape = node.shape();
    List<String> names = new ArrayList<>(node.label().fields());
    if (names.equals(shape.label.fields())) {
      return;
    }
    List<@Nullable Object> saved = new ArrayList<>(Arrays.asList(node.parts));
    List<@Nullable Object> parts = new ArrayList<>();
    for (Field field : shape.fields) {
      int slot = namesOf(field).mapToInt(names::indexOf).filter(i -> i >= 0).findFirst().orElse(-1);
      parts.add(slot < 0 ? NEW : saved.remove(slot));
      if (slot >= 0) {
        names.remove(slot);
      }
    }
    for (int i = 0; i < names.size(); i++) {
      if (!isBlank(saved.get(i), shapes) && !mayDrop(shape.type, names.get(i))) {
        throw new SnapshotException(
            ("the new build's %1$s has no field %2$s. Mark its successor @JsonAlias(\"%2$s\"), or the"
                    + " class @JsonIgnoreProperties(\"%2$s\")")
                .formatted(shape.type.getSimpleName(), names.get(i)));
      }
    }
    parts.addAll(saved.subList(names.size(), saved.size()));
    node.parts = parts.toArray();
    if (shape.getClass() == ObjectShape.class && parts.contains(NEW)) {
      initialise(node);
    }
  }

  private static Stream<String> namesOf(Field field) {
    return Stream.of(
            Stream.of(field.getName()),
            Stream.ofNullable(field.getAnnotation(JsonProperty.class)).map(JsonProperty::value),
            Stream.ofNullable(field.getAnnotation(JsonAlias.class))
                .flatMap(alias -> Stream.of(alias.value())))
        .flatMap(names -> names);
  }

  /** Whether a new field would hold the same: zero, empty or null. */
  private static boolean isBlank(@Nullable Object part, Shapes shapes) {
    if (part instanceof Node node) {
      Shape shape = node.label == null ? null : shapes.named(node.label.name());
      return shape != null
          && shape.label.depth() == 0
          && node.parts.length == (shape instanceof CollectionShape ? 1 : 0);
    }
    return part == null
        || part.equals(false)
        || part.equals("")
        || (part instanceof Number number && number.doubleValue() == 0);
  }

  /** The compiler adds and removes the fields that hold what an inner class has captured. */
  private static boolean mayDrop(Class<?> type, String field) {
    for (Class<?> own = type; own != null; own = own.getSuperclass()) {
      JsonIgnoreProperties ignored = own.getAnnotation(JsonIgnoreProperties.class);
      if (ignored != null
          && (ignored.ignoreUnknown() || List.of(ignored.value()).contains(field))) {
        return true;
      }
    }
    return field.startsWith("this$");
  }

  /**
   * Runs the constructor without parameters, if there is one, for the new fields' initial values.
   */
  private static void initialise(Node node) {
    Shape shape = node.shape();
    for (Constructor<?> constructor : shape.type.getDeclaredConstructors()) {
      if (constructor.getParameterCount() == 0) {
        try {
          constructor.setAccessible(true);
          node.object = constructor.newInstance();
          @Nullable Object[] initial = shape.fieldValues(node.object, 0);
          for (int i = 0; i < initial.length; i++) {
            if (node.parts[i] == NEW) {
              node.parts[i] = existing(initial[i]);
            }
          }
        } catch (ReflectiveOperationException failure) {
          throw SnapshotException.at("its constructor", failure);
        }
      }
    }
  }

  private static @Nullable Object existing(@Nullable Object value) {
    if (value == null || Literals.isImmutable(value)) {
      return value;
    }
    Node node = new Node(-1);
    node.object = value;
    node.isComplete = true;
    return node;
  }
}
