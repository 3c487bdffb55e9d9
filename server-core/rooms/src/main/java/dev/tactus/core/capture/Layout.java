package dev.tactus.core.capture;

import dev.tactus.core.value.Immutability;
import dev.tactus.core.value.ShownClass;
import dev.tactus.core.value.ShownField;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the instances of one class are captured.
 *
 * @param keys the names of its {@code fields}
 * @param isImmutable whether an instance always has the same members, which may still change inside
 * @param hasOnlyNumbers whether its fields are primitive numbers, and few enough for a bit each in
 *     an int
 */
record Layout(
    Class<?> type,
    ShownClass.Form form,
    List<ShownField> fields,
    Keys keys,
    boolean isImmutable,
    boolean hasOnlyNumbers) {
  /** An unmodifiable wrapper isn't among these, since what it wraps can change. */
  private static final Set<Class<?>> IMMUTABLE =
      Stream.of(
              List.of(),
              List.of(1),
              Set.of(),
              Set.of(1),
              Map.of(),
              Map.of(1, 1),
              Collections.emptyList(),
              Collections.emptySet(),
              Collections.emptyMap(),
              Collections.singletonList(1),
              Optional.empty())
          .map(Object::getClass)
          .collect(Collectors.toUnmodifiableSet());

  static Layout of(Class<?> type, ShownClass shown) {
    List<ShownField> fields = shown.fields();
    boolean isImmutable =
        switch (shown.form()) {
          case FIELDS -> fields.stream().allMatch(ShownField::isFinal);
          // An enum is judged by its name alone, but may show a field that changes.
          case CUSTOM -> !Enum.class.isAssignableFrom(type) && Immutability.isDeep(type);
          default -> IMMUTABLE.contains(type);
        };
    Keys keys = Keys.ofFields(fields.stream().map(ShownField::name).toArray(String[]::new));
    boolean hasOnlyNumbers =
        fields.size() <= Integer.SIZE
            && fields.stream().noneMatch(field -> field.type() == ShownField.Type.OTHER);
    return new Layout(type, shown.form(), fields, keys, isImmutable, hasOnlyNumbers);
  }

  boolean isContainer() {
    return form == ShownClass.Form.MAP
        || form == ShownClass.Form.COLLECTION
        || form == ShownClass.Form.ARRAY;
  }
}
