package dev.tactus.core.value;

import com.google.protobuf.ByteString;
import com.google.protobuf.GeneratedMessage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/** Decides, once per class, whether its instances can be shared between services. */
public final class Immutability {
  private static final Set<Class<?>> KNOWN =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          BigInteger.class,
          UUID.class,
          Duration.class,
          Instant.class,
          ByteString.class);

  /** The answer is stored in the class itself, so this cache doesn't keep plugins loaded. */
  private static final ClassValue<Boolean> DECIDED =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return decide(type, new HashSet<>());
        }
      };

  private Immutability() {}

  public static boolean isDeep(Class<?> type) {
    return DECIDED.get(type);
  }

  private static boolean decide(Class<?> type, Set<Class<?>> visiting) {
    if (type.isPrimitive()
        || KNOWN.contains(type)
        || Enum.class.isAssignableFrom(type)
        || GeneratedMessage.class.isAssignableFrom(type)
        || !visiting.add(type)) {
      return true;
    }
    if (type.isRecord()) {
      return Arrays.stream(type.getRecordComponents())
          .allMatch(component -> decide(component.getType(), visiting));
    }
    return type.isInterface()
        && type.isSealed()
        && Arrays.stream(type.getPermittedSubclasses()).allMatch(kind -> decide(kind, visiting));
  }
}
