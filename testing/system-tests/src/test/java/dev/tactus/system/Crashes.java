package dev.tactus.system;

import dev.tactus.testkit.TestNode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Kills a {@link TestNode} at a chosen kind of point, and counts the points that it has hit. */
final class Crashes {
  /** A point that doesn't come within this time is missed, and the node dies where it is. */
  private static final Duration PATIENCE = Duration.ofMillis(110);

  enum Point {
    AFTER_SOME_STEPS,
    BEFORE_AN_APPEND,
    INSIDE_A_FRAME,
    AFTER_AN_APPEND,
    AFTER_A_STORE_WRITE,
    AT_REST
  }

  /** Breaks a promise while the node is down, to show that a simulation notices. */
  interface Sabotage {
    void apply(Path record, Path store) throws Exception;
  }

  static final List<Point> POINTS = List.of(Point.values());

  final Set<Point> hit = EnumSet.noneOf(Point.class);
  Sabotage sabotage = (record, store) -> {};

  static Point any(Random random) {
    return POINTS.get(random.nextInt(POINTS.size()));
  }

  /** Runs the node, whose one match has work waiting, up to that point, and crashes it there. */
  void crash(TestNode node, Point point, Random random) throws IOException {
    Path record =
        node.records().stream()
            .filter(file -> file.toString().endsWith("_tmp"))
            .findAny()
            .orElseThrow();
    Path log = writeAheadLog(record.getParent().getParent());
    long before = Files.size(record);
    boolean reached =
        switch (point) {
          case AFTER_SOME_STEPS -> {
            int[] left = {random.nextInt(30)};
            yield stepUntil(node, () -> left[0]-- == 0);
          }
          case BEFORE_AN_APPEND, INSIDE_A_FRAME, AFTER_AN_APPEND -> stepUntilGrown(node, record);
          case AFTER_A_STORE_WRITE -> stepUntilGrown(node, log);
          case AT_REST -> !stepUntil(node, () -> false);
        };
    if (reached) {
      hit.add(point);
    }
    Path store = log.resolveSibling(log.getFileName().toString().replace("-wal", ""));
    node.crash(
        () -> {
          try {
            // The write is a task of its own, so the room has not heard of what is cut here.
            if (reached && point == Point.BEFORE_AN_APPEND) {
              cut(record, before);
            } else if (reached && point == Point.INSIDE_A_FRAME) {
              cut(record, random.nextLong(before + 1, Files.size(record)));
            }
            sabotage.apply(record, store);
          } catch (Exception failure) {
            throw new IllegalStateException(failure);
          }
        });
  }

  static void cut(Path file, long length) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.truncate(length);
    }
  }

  private static Path writeAheadLog(Path dataDir) throws IOException {
    try (Stream<Path> files = Files.walk(dataDir)) {
      return files.filter(file -> file.toString().endsWith("-wal")).findAny().orElseThrow();
    }
  }

  private static boolean stepUntilGrown(TestNode node, Path file) {
    long before = file.toFile().length();
    return stepUntil(node, () -> file.toFile().length() > before);
  }

  private static boolean stepUntil(TestNode node, BooleanSupplier reached) {
    for (Instant end = node.now().plus(PATIENCE); node.now().isBefore(end); node.step()) {
      if (reached.getAsBoolean()) {
        return true;
      }
    }
    return false;
  }
}
