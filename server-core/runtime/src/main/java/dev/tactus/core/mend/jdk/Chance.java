package dev.tactus.core.mend.jdk;

import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/** The JDK's static sources of chance, which in a step draw from the match's stream. */
public final class Chance {
  private Chance() {}

  public static double random() {
    return RoomThreadRandom.current().nextDouble();
  }

  /** For a generator that would seed itself. */
  public static long seed() {
    return RoomThreadRandom.current().nextLong();
  }

  public static void shuffle(List<?> list) {
    Collections.shuffle(list, RoomThreadRandom.current());
  }

  public static UUID randomUUID() {
    Random stream = RoomRandom.stream();
    if (stream == null) {
      return UUID.randomUUID();
    }
    long version4 = (stream.nextLong() & ~0xF000L) | 0x4000L;
    long variant2 = (stream.nextLong() >>> 2) | Long.MIN_VALUE;
    return new UUID(version4, variant2);
  }

  public static RandomGenerator getDefault() {
    return CurrentStep.makesForRooms() ? new RoomRandom() : RandomGenerator.getDefault();
  }

  public static RandomGenerator of(String algorithm) {
    RandomGenerator real = RandomGenerator.of(algorithm);
    if (!CurrentStep.makesForRooms()) {
      return real;
    }
    return real instanceof SecureRandom ? new RoomSecureRandom() : new RoomRandom();
  }

  public static RandomGenerator create(RandomGeneratorFactory<?> factory) {
    return RoomRandom.stream() == null ? factory.create() : factory.create(seed());
  }
}
