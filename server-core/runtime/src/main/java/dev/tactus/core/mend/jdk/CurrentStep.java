package dev.tactus.core.mend.jdk;

import dev.tactus.core.mend.MendingLoader;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Which match's step this thread is running, if any. */
public final class CurrentStep {
  private static final ThreadLocal<CurrentStep> OF_THREAD =
      ThreadLocal.withInitial(CurrentStep::new);

  /** Far more than a step needs to read the time once for each thing in its world. */
  private static final int MAX_CLOCK_READINGS = 250_000;

  private @Nullable Environment match;
  private int clockReadings;
  private int initialisers;

  private CurrentStep() {}

  /** Runs a match's code, for which the JDK's clocks and sources of chance are the match's own. */
  public static <T> T run(Environment match, Supplier<T> step) {
    CurrentStep current = OF_THREAD.get();
    Environment outer = current.match;
    current.match = match;
    current.clockReadings = 0;
    try {
      return step.get();
    } finally {
      current.match = outer;
    }
  }

  /** Null outside a step, and in a static initialiser, which runs for only one of the rooms. */
  static @Nullable Environment environment() {
    CurrentStep current = OF_THREAD.get();
    return current.initialisers == 0 ? current.match : null;
  }

  /** The match's time; null where {@link #environment} is. */
  static @Nullable Instant now() {
    Environment match = environment();
    if (match != null && ++OF_THREAD.get().clockReadings > MAX_CLOCK_READINGS) {
      throw new IllegalStateException(
          "A step has read the clock %d times. A room's clock stands still during a step, so a loop can't wait for it. Limit the work by a count."
              .formatted(MAX_CLOCK_READINGS));
    }
    return match == null ? null : match.now();
  }

  /** Whether a room may come to use an object that is made now. */
  static boolean makesForRooms() {
    CurrentStep current = OF_THREAD.get();
    return current.match != null || current.initialisers > 0;
  }

  /** Marks the start of a static initialiser, or of a plugin's own setting up. */
  public static void enterInitialiser() {
    OF_THREAD.get().initialisers++;
  }

  public static void exitInitialiser() {
    OF_THREAD.get().initialisers--;
  }

  /** Called by a static initialiser that returns, whose class's constants then exist. */
  public static void completeInitialiser() {
    exitInitialiser();
    Class<?> caller =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    if (caller.getClassLoader() instanceof MendingLoader loader) {
      loader.initialised().add(caller);
    }
  }

  /** Throws if a step is running. */
  public static void refuse(String why) {
    if (environment() != null) {
      throw new IllegalStateException(why);
    }
  }
}
