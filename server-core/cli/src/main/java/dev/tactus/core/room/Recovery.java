package dev.tactus.core.room;

import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.service.Stages;
import dev.tactus.core.service.Workers;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replays the matches that an earlier run left unfinished, and has them go on. Run it once, at
 * boot.
 */
public final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger("records");

  /** Then the node starts without the rest, which follow as their replays end. */
  private static final Duration REPLAY_WAIT = Duration.ofMinutes(2);

  private static final Duration RESUME_WAIT = Duration.ofSeconds(30);
  private static final Duration WRITE_OFF_WAIT = Duration.ofSeconds(3);

  private final RoomHost host;
  private final Workers workers;
  private final RoomRestorer revival;
  private final Queue<CompletableFuture<?>> resumed = new ConcurrentLinkedQueue<>();
  private final Queue<CompletableFuture<?>> writtenOff = new ConcurrentLinkedQueue<>();

  /** The matches all go on together, so that none runs while its players can't connect. */
  private final CompletableFuture<Void> replaysEnded = new CompletableFuture<>();

  public Recovery(RoomHost host, Workers workers, RoomRestorer revival) {
    this.host = host;
    this.workers = workers;
    this.revival = revival;
  }

  public void run() throws IOException {
    Optional<Journal> journal = host.recorders.journal();
    if (journal.isPresent()) {
      recoverFrom(journal.get());
    } else if (host.directory.lobbies().stream().anyMatch(lobby -> lobby.kind.rules().recorded())) {
      LOG.warn("No plugin brings a journal, so no match is recorded or survives a restart");
    }
    host.directory.onRecovered();
    workers.await(Stages.all(writtenOff), WRITE_OFF_WAIT);
  }

  private void recoverFrom(Journal journal) throws IOException {
    long began = host.clock.nanos();
    Map<Long, CrashLoopGuard.Mark> marks =
        CrashLoopGuard.open(host.conf.dataDir().resolve("recovering"), journal.unfinished());
    Queue<Runnable> suspects = new ConcurrentLinkedQueue<>();
    Queue<Runnable> others = new ConcurrentLinkedQueue<>();
    marks.forEach(
        (id, mark) -> (mark.isSuspect() ? suspects : others).add(() -> recover(journal, id, mark)));
    // A suspect runs alone, so that if the process dies again, only the right match is blamed.
    CompletableFuture<Void> replays =
        CompletableFuture.allOf(replay(suspects, 1), replay(others, host.conf.workerThreads()));
    if (!replays.isDone()) {
      LOG.warn("Some matches are still replaying; the node starts without them");
      host.directory.stillReplaying = true;
      replays
          .thenCompose(ended -> Stages.all(resumed))
          .whenComplete((back, failure) -> host.directory.stillReplaying = false);
    }
    replaysEnded.complete(null);
    workers.await(Stages.all(resumed), RESUME_WAIT);
    if (!marks.isEmpty()) {
      LOG.info(
          "Recovered {} of {} matches in {} ms",
          resumed.size(),
          marks.size(),
          (host.clock.nanos() - began) / 1_000_000);
    }
  }

  /** Returns when they have all been replayed, or the wait for that is over. */
  private CompletableFuture<Void> replay(Queue<Runnable> matches, int threads) {
    CompletableFuture<Void> ended = BlockingPool.drain(host.blocking, matches, threads);
    workers.await(ended, REPLAY_WAIT);
    return ended;
  }

  private void recover(Journal journal, long id, CrashLoopGuard.Mark mark) {
    try {
      RoomRestorer.Outcome outcome =
          revival.revive(
              journal, new RoomRestorer.Case(id, () -> journal.read(id), mark, 1, replaysEnded));
      (outcome.goesOn() ? resumed : writtenOff).add(outcome.done());
    } catch (IOException | RuntimeException | OutOfMemoryError unreadable) {
      RoomRestorer.logFailure(id, unreadable);
    }
  }
}
