package dev.tactus.core.mend.jdk;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.TypeDescriptor;
import java.lang.runtime.ObjectMethods;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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

  /**
   * The JDK's collections are hashed by their contracts' formulas, from these hashes of their
   * parts.
   */
  public static int hashCode(@Nullable Object value) {
    if (value instanceof Enum<?> constant) {
      return constant.name().hashCode();
    } else if (!(value instanceof Collection<?> || value instanceof Map<?, ?>)
        || value.getClass().getClassLoader() != null) {
      return Objects.hashCode(value);
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .mapToInt(entry -> hashCode(entry.getKey()) ^ hashCode(entry.getValue()))
          .sum();
    } else if (value instanceof Set<?> set) {
      return set.stream().mapToInt(Hashes::hashCode).sum();
    }
    return value instanceof List<?> list ? hash(list.toArray()) : value.hashCode();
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

  /** Links a record's {@code hashCode}, with the parameters of {@link ObjectMethods#bootstrap}. */
  public static Object bootstrap(
      MethodHandles.Lookup lookup,
      String name,
      TypeDescriptor type,
      Class<?> record,
      String names,
      MethodHandle... getters)
      throws Throwable {
    MethodHandle[] stable = getters.clone();
    for (int i = 0; i < stable.length; i++) {
      Class<?> component = stable[i].type().returnType();
      if (component.isEnum() || component.isInterface()) {
        MethodHandle hash =
            MethodHandles.lookup()
                .findStatic(Hashes.class, "hashCode", methodType(int.class, Object.class));
        stable[i] =
            MethodHandles.filterReturnValue(
                stable[i], hash.asType(methodType(int.class, component)));
      }
    }
    return ObjectMethods.bootstrap(lookup, name, type, record, names, stable);
  }
}
