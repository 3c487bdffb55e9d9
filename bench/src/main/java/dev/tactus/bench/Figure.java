package dev.tactus.bench;

import dev.tactus.bench.rig.Samples;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A row of the table. {@code format} prints one value with its unit, as in {@code "%.2f s"}. */
record Figure(String what, Samples samples, String format, @Nullable Target target) {
  /** A bound on the median. */
  record Target(double bound, boolean isMinimum) {}

  Figure(String what, Samples samples, String format) {
    this(what, samples, format, null);
  }

  Figure atLeast(double bound) {
    return new Figure(what, samples, format, new Target(bound, true));
  }

  Figure under(double bound) {
    return new Figure(what, samples, format, new Target(bound, false));
  }

  boolean meetsTarget() {
    if (target == null || samples.isSkipped()) {
      return true;
    }
    return target.isMinimum()
        ? samples.median() >= target.bound()
        : samples.median() < target.bound();
  }

  String median() {
    return samples.isSkipped() ? "skipped" : print(samples.median());
  }

  String spread() {
    return samples.values().size() <= 1 ? "" : print(samples.min()) + " to " + print(samples.max());
  }

  String verdict() {
    if (target == null) {
      return "";
    }
    return (target.isMinimum() ? "at least " : "under ")
        + print(target.bound())
        + (samples.isSkipped() ? ": skipped" : meetsTarget() ? ": met" : ": MISSED");
  }

  private String print(double value) {
    return String.format(Locale.ROOT, format, value);
  }
}
