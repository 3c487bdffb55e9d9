package dev.tactus.core.snapshot;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A record, which only its canonical constructor can make. */
final class RecordShape extends Shape {
  private final Constructor<?> constructor;
  private final int[] partOfParameter;

  RecordShape(Class<?> type) throws NoSuchMethodException {
    super(type, Record.class);
    RecordComponent[] components = type.getRecordComponents();
    constructor =
        type.getDeclaredConstructor(
            Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    constructor.setAccessible(true);
    partOfParameter =
        Stream.of(components).mapToInt(one -> label.fields().indexOf(one.getName())).toArray();
  }

  @Override
  @Nullable Object[] partsOf(Object record) throws IllegalAccessException {
    return fieldValues(record, 0);
  }

  @Override
  Object create(@Nullable Object[] parts) throws ReflectiveOperationException {
    @Nullable Object[] arguments = new Object[partOfParameter.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = parts[partOfParameter[i]];
    }
    return constructor.newInstance(arguments);
  }
}
