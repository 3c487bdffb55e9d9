package dev.tactus.simulation;

import static java.util.stream.Collectors.joining;

import dev.tactus.simulation.world.Violation;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The command {@code testing/simulate}. */
public final class Main {
  private static final String USAGE =
      """
      usage: testing/simulate SEEDS [FIRST]       runs that many seeds, from 1 or from FIRST
             testing/simulate all SEEDS [FIRST]   the same, but goes on after a failure
             testing/simulate seed SEED           runs one seed, and prints its log
             testing/simulate scale               prints what operations cost at 5, 50 and 200 nodes""";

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
    } else if (line.matches("all \\d{1,9}( \\d{1,9})?")) {
      passed =
          runSeeds(
              arguments.length == 3 ? Long.parseLong(arguments[2]) : 1,
              Long.parseLong(arguments[1]),
              false);
    } else if (line.matches("seed \\d{1,18}")) {
      passed = showSeed(Long.parseLong(arguments[1]));
    } else if (line.equals("scale")) {
      printScale();
      passed = true;
    } else {
      System.err.println(USAGE);
      System.exit(2);
      return;
    }
    System.exit(passed ? 0 : 1);
  }

  private static void printScale() {
    List<Map<ScaleRun.Operation, ScaleRun.Cost>> columns =
        Stream.of(5, 50, 200).map(ScaleRun::measure).toList();
    printTable(
        "Messages between nodes", columns, cost -> cell(cost.messages(), cost.messageBytes()));
    printTable("Calls to Redis", columns, cost -> cell(cost.calls(), cost.callBytes()));
  }

  private static String cell(double count, double bytes) {
    return String.format(Locale.ROOT, "%.1f (%,.0f B)", count, bytes);
  }

  private static void printTable(
      String title,
      List<Map<ScaleRun.Operation, ScaleRun.Cost>> columns,
      Function<ScaleRun.Cost, String> cell) {
    System.out.printf(
        "| %s | 5 nodes | 50 nodes | 200 nodes |%n| --- | --- | --- | --- |%n", title);
    for (ScaleRun.Operation operation : ScaleRun.Operation.values()) {
      System.out.printf(
          "| %s | %s |%n",
          operation.label,
          columns.stream().map(costs -> cell.apply(costs.get(operation))).collect(joining(" | ")));
    }
    System.out.println();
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
