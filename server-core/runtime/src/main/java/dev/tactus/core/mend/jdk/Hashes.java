package dev.tactus.core.mend.jdk;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hash codes that are the same in every JVM. An enum's is that of its name. */
public final class Hashes {
  private static final ClassValue<Boolean> IS_BY_IDENTITY =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          try {
            return type.getMethod("hashCode").getDeclaringClass() == Object.class;
          } catch (NoSuchMethodException impossible) {
            throw new LinkageError(type + " has no hashCode", impossible);
          }
        }
      };

  private Hashes() {}

  public static int hashCode(@Nullable Object value) {
    return Objects.hashCode(value instanceof Enum<?> constant ? constant.name() : value);
  }

  public static int hash(@Nullable Object... values) {
    int hash = 1;
    for (Object value : values) {
      hash = 31 * hash + hashCode(value);
    }
    return hash;
  }

  /** As {@link #hashCode(Object)}, but a step is refused the hash of an object's identity. */
  public static int hashCodeOrRefuse(Object value, String why) {
    if (IS_BY_IDENTITY.get(value.getClass())) {
      CurrentStep.refuse(why);
    }
    return hashCode(value);
  }
}
