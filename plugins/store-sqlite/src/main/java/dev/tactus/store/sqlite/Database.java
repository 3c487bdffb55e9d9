package dev.tactus.store.sqlite;

import dev.tactus.api.TactusException;
import dev.tactus.spi.store.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;

/** Runs batches of jobs as transactions, and says when to sweep. One thread at a time. */
final class Database {
  private static final int SWEEP_ROWS = 500;
  private static final Duration SWEEP_PERIOD = Duration.ofSeconds(10);
  private static final Duration COMPLAINT_PERIOD = Duration.ofSeconds(10);

  private final Path file;
  private final Sql sql;
  private final Tables tables;
  private final InstantSource clock;
  private final Logger log;
  private Instant lastSweep = Instant.MIN;
  private Instant lastComplaint = Instant.MIN;

  Database(Path file, boolean sync, InstantSource clock, Logger log) throws IOException {
    this.file = file;
    this.sql = StoreFile.open(file, sync);
    Receipts receipts = new Receipts(sql, clock);
    Scores scores = new Scores(sql);
    this.tables =
        new Tables(
            new Entries(sql, clock), receipts, scores, new Transfer(sql, receipts, scores, clock));
    this.clock = clock;
    this.log = log;
  }

  /**
   * Answers every job, and never throws. A full disk or a bad page can undo a whole transaction, so
   * after a failure each job is retried in its own.
   */
  void commit(List<Job<?>> batch) {
    List<Runnable> answers = new ArrayList<>();
    try {
      sql.update("BEGIN");
      for (Job<?> job : batch) {
        answers.add(job.run(tables));
      }
      sql.update("COMMIT");
    } catch (SQLException | RuntimeException | Error failure) {
      sql.recover(failure);
      if (batch.size() == 1) {
        batch.get(0).fail(explain(failure));
      } else {
        batch.forEach(job -> commit(List.of(job)));
      }
      return;
    }
    answers.forEach(Runnable::run);
  }

  /** Not a job, since a job may be run twice. One transaction makes it a snapshot. */
  void dump(Consumer<Row> sink) throws IOException {
    try {
      sql.update("BEGIN");
      tables.transfer().dump(sink);
      sql.update("COMMIT");
    } catch (SQLException failure) {
      sql.recover(failure);
      throw new IOException(StoreFile.describe(file, failure), failure);
    } catch (RuntimeException stopped) {
      sql.recover(stopped);
      throw stopped;
    }
  }

  StoreCopy copy() throws IOException {
    return new StoreCopy(file);
  }

  private Throwable explain(Throwable failure) {
    if (!(failure instanceof SQLException trouble)) {
      return failure;
    }
    if (hasPassed(COMPLAINT_PERIOD, lastComplaint)) {
      lastComplaint = clock.instant();
      log.error("{}", StoreFile.describe(file, trouble));
    }
    return new TactusException(503, "store_failed", "The store can't use its file.");
  }

  boolean isSweepDue() {
    return hasPassed(SWEEP_PERIOD, lastSweep);
  }

  /** Also true if the clock has gone back, so that a jump doesn't postpone the next time. */
  private boolean hasPassed(Duration period, Instant since) {
    Instant now = clock.instant();
    return now.isBefore(since) || !now.isBefore(since.plus(period));
  }

  /** A job that deletes some of what has expired. If it leaves more, the next is due at once. */
  Job<?> sweep() {
    lastSweep = clock.instant();
    Job<Boolean> sweep = new Job<>(0, all -> all.sweep(SWEEP_ROWS));
    sweep
        .outcome()
        .thenAccept(
            more -> {
              if (more) {
                lastSweep = Instant.MIN;
              }
            });
    return sweep;
  }

  void close() {
    try {
      sql.close();
    } catch (SQLException failure) {
      log.error("The store's file didn't close: {}", failure.getMessage());
    }
  }
}
