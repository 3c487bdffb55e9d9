package dev.tactus.core.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import dev.tactus.spi.Rounding;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one field of a plain class, which JSON would show as it is. Safe on any thread. */
public final class ShownField {
  /** Which getter reads it. The first two make no box. */
  public enum Type {
    WHOLE,
    DOUBLE,
    OTHER
  }

  private static final Set<Class<?>> WHOLE = Set.of(int.class, long.class, short.class, byte.class);

  private final String name;
  private final Rounding rounding;
  private final Type type;

  // With neither of these two, it is the tag of a sealed type.
  private final @Nullable Field field;
  private final @Nullable Method accessor;

  ShownField(BeanPropertyWriter writer) {
    name = writer.getName();
    rounding = writer instanceof RoundedField rounded ? rounded.rounding : Rounding.NONE;
    field = writer.getMember().getMember() instanceof Field found ? found : null;
    accessor = writer.getMember().getMember() instanceof Method found ? found : null;
    Class<?> declared = field == null ? Object.class : field.getType();
    type =
        WHOLE.contains(declared) ? Type.WHOLE : declared == double.class ? Type.DOUBLE : Type.OTHER;
  }

  public String name() {
    return name;
  }

  public Rounding rounding() {
    return rounding;
  }

  public Type type() {
    return type;
  }

  /** Whether an instance always gives the same object for it. */
  public boolean isFinal() {
    return field != null ? Modifier.isFinal(field.getModifiers()) : accessor == null;
  }

  public long getLong(Object owner) {
    try {
      return requireNonNull(field).getLong(owner);
    } catch (IllegalAccessException failure) {
      throw unreadable(failure);
    }
  }

  public double getDouble(Object owner) {
    try {
      return requireNonNull(field).getDouble(owner);
    } catch (IllegalAccessException failure) {
      throw unreadable(failure);
    }
  }

  public @Nullable Object get(Object owner) {
    try {
      if (field != null) {
        return field.get(owner);
      }
      return accessor != null ? accessor.invoke(owner) : owner.getClass().getSimpleName();
    } catch (IllegalAccessException | InvocationTargetException failure) {
      throw unreadable(failure);
    }
  }

  private BadValueException unreadable(ReflectiveOperationException failure) {
    return new BadValueException("the field " + name + " can't be read", failure);
  }
}
