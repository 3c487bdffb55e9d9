package dev.tactus.core.mend.jdk;

import java.util.Random;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The source of chance of the keyed request that this thread is handling, if any. */
public final class CurrentRequest {
  private static final ThreadLocal<@Nullable Supplier<@Nullable Random>> CHANCE =
      new ThreadLocal<>();

  private CurrentRequest() {}

  /** The supplier is asked only if the handler draws, which few do. */
  public static void set(@Nullable Supplier<@Nullable Random> chance) {
    CHANCE.set(chance);
  }

  /** Null also in a static initialiser, which wouldn't run again with the request. */
  static @Nullable Random chance() {
    Supplier<@Nullable Random> chance = CHANCE.get();
    return chance == null || CurrentStep.makesForRooms() ? null : chance.get();
  }
}
