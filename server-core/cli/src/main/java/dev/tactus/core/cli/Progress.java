package dev.tactus.core.cli;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Prints a long job's progress periodically. A short job prints nothing. */
final class Progress {
  private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final PrintStream err;
  private final LongSupplier clock;
  private final String activity;
  private final long total;
  private long due;
  private long passed;

  Progress(PrintStream err, LongSupplier clock, String activity, long total) {
    this.err = err;
    this.clock = clock;
    this.activity = activity;
    this.total = Math.max(1, total);
    this.due = clock.getAsLong() + INTERVAL_NANOS;
  }

  /** For a job that is measured in the bytes of these files. */
  static Progress through(List<Path> files, String activity, PrintStream err) {
    return new Progress(
        err, System::nanoTime, activity, files.stream().mapToLong(Progress::sizeOf).sum());
  }

  /** Zero for a missing file. A running match's file is renamed when the match ends. */
  private static long sizeOf(Path file) {
    return file.toFile().length();
  }

  /** Goes on to the next file, from whose start {@link #reached} then counts. */
  void pass(Path file) {
    passed += sizeOf(file);
    reached(0);
  }

  void reached(long done) {
    long now = clock.getAsLong();
    if (now - due >= 0) {
      due = now + INTERVAL_NANOS;
      err.println(activity + ": " + Math.min(100, (int) (100.0 * (passed + done) / total)) + "%");
    }
  }
}
