package dev.tactus.core.snapshot;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.serializers.DefaultSerializers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The values that refer to no other object, and that Kryo encodes. */
final class Literals {
  /** Where a value of one of these is used, the snapshot repeats it. */
  private static final List<Class<?>> IMMUTABLE =
      List.of(
          Integer.class,
          String.class,
          Float.class,
          Boolean.class,
          Byte.class,
          Character.class,
          Short.class,
          Long.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class,
          Duration.class,
          Instant.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          Period.class,
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class);

  /** Each of these is the only part of a node, so that references to it stay shared. */
  private static final List<Class<?>> MUTABLE =
      List.of(
          byte[].class,
          boolean[].class,
          char[].class,
          short[].class,
          int[].class,
          long[].class,
          float[].class,
          double[].class,
          BitSet.class,
          StringBuilder.class,
          AtomicBoolean.class,
          AtomicInteger.class,
          AtomicLong.class);

  private static final Set<Class<?>> INLINE = Set.copyOf(IMMUTABLE);
  private static final Set<Class<?>> SHARED = Set.copyOf(MUTABLE);

  /** A class's id in a snapshot is its place in these lists, so they can only grow at the end. */
  private static final int FIRST_MUTABLE_ID = 32;

  static final int IDS = 56;

  private Literals() {}

  static boolean isImmutable(Object value) {
    return INLINE.contains(value.getClass());
  }

  static boolean isMutable(Class<?> type) {
    return SHARED.contains(type);
  }

  /** It knows only these classes, so it can neither load nor keep one of a plugin's. */
  static Kryo newKryo() {
    Kryo kryo = new Kryo();
    kryo.addDefaultSerializer(UUID.class, new DefaultSerializers.UUIDSerializer());
    kryo.addDefaultSerializer(
        AtomicBoolean.class, new DefaultSerializers.AtomicBooleanSerializer());
    kryo.addDefaultSerializer(
        AtomicInteger.class, new DefaultSerializers.AtomicIntegerSerializer());
    kryo.addDefaultSerializer(AtomicLong.class, new DefaultSerializers.AtomicLongSerializer());
    // Kryo has registered the primitives and String itself, under the ids that the list gives them.
    IMMUTABLE.forEach(type -> kryo.register(type, IMMUTABLE.indexOf(type)));
    MUTABLE.forEach(type -> kryo.register(type, FIRST_MUTABLE_ID + MUTABLE.indexOf(type)));
    return kryo;
  }
}
