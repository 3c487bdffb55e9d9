package dev.tactus.core.snapshot;

import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/** An object of the game's whose whole state is in its fields. No constructor runs. */
class ObjectShape extends Shape {
  final Constructor<?> constructor;

  ObjectShape(Class<?> type, Class<?> base, Constructor<?> inherited)
      throws ReflectiveOperationException {
    super(type, base);
    this.constructor = SerialSupport.constructor(type, inherited);
  }

  @Override
  @Nullable Object[] partsOf(Object object) throws Throwable {
    return fieldValues(object, 0);
  }

  @Override
  boolean needs(int part) {
    return false;
  }

  @Override
  Object create(@Nullable Object[] parts) throws Throwable {
    return constructor.newInstance();
  }

  @Override
  final void assign(Object object, @Nullable Object[] parts) throws IllegalAccessException {
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).set(object, parts[i]);
    }
  }

  @Override
  final boolean isMutable() {
    return true;
  }
}
