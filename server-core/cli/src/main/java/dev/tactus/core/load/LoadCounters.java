package dev.tactus.core.load;

import dev.tactus.client.ClientException;
import dev.tactus.core.service.Failures;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Counts the outcomes of the bots' requests. Safe on any thread. */
final class LoadCounters {
  static final int MAX_UNDER_WAY = 100_000;

  /** The reasons come from the server, which could send any number of them. */
  private static final int MAX_REASONS = 100;

  private final LongSupplier clock;
  private final Histogram micros = new Histogram(3);
  private final Map<Report.Problem, Long> errors = new HashMap<>();
  private int underWay;
  private long sent;
  private long succeeded;
  private long joins;
  private long unseated;
  private long inputsSent;
  private long inputsDropped;

  LoadCounters(LongSupplier clock) {
    this.clock = clock;
  }

  /** Reserves capacity for one request, if any is left. The next five methods release it. */
  synchronized boolean begin() {
    if (underWay == MAX_UNDER_WAY) {
      count(new Report.Problem(503, "backlog"), 1);
      return false;
    }
    underWay++;
    return true;
  }

  synchronized void end() {
    if (--underWay == 0) {
      notifyAll();
    }
  }

  synchronized void joined(@Nullable Throwable failure) {
    if (failure == null) {
      joins++;
    } else {
      count(problemOf(failure), 1);
    }
    end();
  }

  /** A message that wasn't sent, since its bot has no seat. */
  synchronized void unseated() {
    unseated++;
    end();
  }

  /** A numbered input has no reply. */
  synchronized void input(boolean isSent) {
    if (isSent) {
      inputsSent++;
    } else {
      inputsDropped++;
    }
    end();
  }

  /** Latency counts from when the message was due, so a stall shows in all that it delayed. */
  synchronized void await(CompletableFuture<?> reply, long due) {
    sent++;
    var unused = reply.whenComplete((data, failure) -> answered(clock.getAsLong() - due, failure));
  }

  private synchronized void answered(long nanos, @Nullable Throwable failure) {
    Report.Problem problem = failure == null ? null : problemOf(failure);
    if (problem == null) {
      succeeded++;
    } else {
      count(problem, 1);
    }
    // 503 and 429 are returned at once, and would make a failing server's latency look good.
    if (problem == null || (problem.code() != 503 && problem.code() != 429)) {
      micros.recordValue(TimeUnit.NANOSECONDS.toMicros(nanos));
    }
    end();
  }

  private static Report.Problem problemOf(Throwable failure) {
    Throwable cause = Failures.unwrap(failure);
    if (cause instanceof ClientException refusal) {
      return new Report.Problem(refusal.code(), refusal.reason());
    }
    return cause instanceof IllegalArgumentException
        ? new Report.Problem(400, "unencodable")
        : new Report.Problem(503, "disconnected");
  }

  private void count(Report.Problem problem, long times) {
    boolean fits = errors.size() < MAX_REASONS || errors.containsKey(problem);
    errors.merge(fits ? problem : new Report.Problem(problem.code(), "other"), times, Long::sum);
  }

  synchronized void awaitReplies(Duration limit) throws InterruptedException {
    long deadline = clock.getAsLong() + limit.toNanos();
    for (long left = limit.toNanos();
        underWay > 0 && left > 0;
        left = deadline - clock.getAsLong()) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    if (underWay > 0) {
      count(new Report.Problem(504, "unanswered"), underWay);
    }
  }

  synchronized Report report(int bots, Duration time, Duration lag) {
    return new Report(
        bots,
        time,
        lag,
        joins,
        sent,
        succeeded,
        unseated,
        inputsSent,
        inputsDropped,
        Map.copyOf(errors),
        micros.copy());
  }
}
