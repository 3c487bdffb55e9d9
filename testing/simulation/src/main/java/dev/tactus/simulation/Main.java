package dev.tactus.simulation;

import dev.tactus.simulation.world.Violation;
import java.time.Duration;
import java.util.Optional;

/** The command {@code testing/simulate}. */
public final class Main {
  private static final String USAGE =
      """
      usage: testing/simulate SEEDS [FIRST]   runs that many seeds, from 1 or from FIRST
             testing/simulate all SEEDS       the same, but goes on after a failure
             testing/simulate seed SEED       runs one seed, and prints its log
             testing/simulate scale           prints what operations cost at 5, 50 and 200 nodes""";

  private Main() {}

  public static void main(String[] arguments) throws InterruptedException {
    String line = String.join(" ", arguments);
    boolean passed;
    if (line.matches("\\d{1,9}( \\d{1,9})?")) {
      passed =
          runSeeds(
              arguments.length == 2 ? Long.parseLong(arguments[1]) : 1,
              Long.parseLong(arguments[0]),
              true);
    } else if (line.matches("all \\d{1,9}")) {
      passed = runSeeds(1, Long.parseLong(arguments[1]), false);
    } else if (line.matches("seed \\d{1,18}")) {
      passed = showSeed(Long.parseLong(arguments[1]));
    } else if (line.equals("scale")) {
      passed = true;
    } else {
      System.err.println(USAGE);
      System.exit(2);
      return;
    }
    System.exit(passed ? 0 : 1);
  }

  private static boolean showSeed(long seed) {
    try {
      System.out.printf(
          "Seed %d passes, with the digest %016x%n",
          seed, SeededRun.run(seed, System.out::println));
      return true;
    } catch (Violation violation) {
      Optional.ofNullable(violation.getCause())
          .ifPresent(cause -> cause.printStackTrace(System.out));
      System.out.printf("Seed %d fails: %s%n", seed, violation.getMessage());
      return false;
    }
  }

  private static boolean runSeeds(long first, long count, boolean stopsAtFailure)
      throws InterruptedException {
    long began = System.nanoTime();
    SeedRange.Result result = SeedRange.run(first, count, stopsAtFailure);
    result.failures().forEach((seed, why) -> System.out.printf("Seed %d fails: %s%n", seed, why));
    if (result.failures().isEmpty()) {
      System.out.printf(
          "%d seeds pass in %d s, with the digest %016x%n",
          count, Duration.ofNanos(System.nanoTime() - began).toSeconds(), result.digest());
    } else {
      System.out.println("For its log, run: testing/simulate seed " + result.failures().firstKey());
    }
    return result.failures().isEmpty();
  }
}
