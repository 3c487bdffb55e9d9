package dev.tactus.core.snapshot;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the objects of a class are taken apart and made again. An object is made in three stages,
 * since in a cycle it must exist before some of its parts do.
 */
abstract class Shape {
  final Label label;

  /** Every object that this shape makes is of this type. */
  final Class<?> type;

  /** The fields that hold the first parts. */
  final List<Field> fields;

  private final BitSet transients = new BitSet();

  Shape(String name, Class<?> type) {
    this.label = new Label(name);
    this.type = type;
    this.fields = List.of();
  }

  /** For a class of the game's, whose fields are saved up to those of {@code base}. */
  Shape(Class<?> type, Class<?> base) {
    int depth = 0;
    for (Class<?> own = type; own != base; own = own.getSuperclass()) {
      depth++;
    }
    this.type = type;
    this.fields = fieldsOf(type, base);
    this.label =
        new Label(StableNames.ofClass(type), depth, fields.stream().map(Field::getName).toList());
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      transients.set(
          i,
          Modifier.isTransient(field.getModifiers())
              || field.isAnnotationPresent(JsonIgnore.class));
    }
  }

  /** Sorted, because reflection promises no order. */
  static List<Field> fieldsOf(Class<?> type, Class<?> base) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> own = type; own != base; own = own.getSuperclass()) {
      fields.addAll(
          0,
          Arrays.stream(own.getDeclaredFields())
              .filter(field -> !Modifier.isStatic(field.getModifiers()))
              .sorted(Comparator.comparing(Field::getName))
              .toList());
    }
    fields.forEach(field -> field.setAccessible(true));
    return List.copyOf(fields);
  }

  abstract @Nullable Object[] partsOf(Object object) throws Throwable;

  /** Whether {@link #create} needs this part. */
  boolean needs(int part) {
    return true;
  }

  abstract Object create(@Nullable Object[] parts) throws Throwable;

  /** Sets the fields, and runs none of the game's code. Parts that don't exist yet are null. */
  void assign(Object object, @Nullable Object[] parts) throws Throwable {}

  /** Puts the elements in, in place of any that it has. This may call their {@code hashCode}. */
  void fill(Object object, @Nullable Object[] parts) throws Throwable {}

  /** Whether it matters that two references are to the same object, and not to equal ones. */
  boolean isMutable() {
    return false;
  }

  final boolean isTransient(int part) {
    return transients.get(part);
  }

  final @Nullable Object[] fieldValues(Object object, int more) throws IllegalAccessException {
    @Nullable Object[] values = new Object[fields.size() + more];
    for (int i = 0; i < fields.size(); i++) {
      values[i] = fields.get(i).get(object);
    }
    return values;
  }
}
