package dev.tactus.core.recovery;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.lobby.Lobbies;
import dev.tactus.core.lobby.Lobby;
import dev.tactus.core.recording.ClosingFrames;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRestorer;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.MatchFinalizer;
import dev.tactus.core.room.SeatDirectory;
import dev.tactus.core.room.StepWatcher;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.InFlight;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings matches back from the journal, or ends those that can't go on. Safe on any thread. */
public final class RoomRestorer {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");

  /**
   * A room that plays again takes CPU from the replays of the others, so it waits for them a
   * little.
   */
  private static final Duration LONGEST_HOLD = Duration.ofSeconds(1);

  private final Recorders recorders;
  private final Kinds kinds;
  private final BuildOrder builds;
  private final Lobbies lobbies;
  private final SeatDirectory seats;
  private final CrashLoopGuard guard;
  private final UnrecoverableMatches unrecoverable;
  private final Executor threads;
  private final Scheduler clock;

  /** A match with a strike is replayed alone, so that another death blames no other match. */
  private final ReadWriteLock isolation = new ReentrantReadWriteLock();

  private final InFlight replays = new InFlight();
  private final InFlight resumes = new InFlight();
  private final InFlight restores = new InFlight();
  private final AtomicInteger tried = new AtomicInteger();
  private final AtomicInteger resumed = new AtomicInteger();
  private final CompletableFuture<Void> started = new CompletableFuture<>();

  /** {@code threads} run nothing but replays. */
  public RoomRestorer(
      Recorders recorders,
      Kinds kinds,
      BuildOrder builds,
      Lobbies lobbies,
      SeatDirectory seats,
      CrashLoopGuard guard,
      MatchFinalizer finalizer,
      Executor threads,
      Scheduler clock) {
    this.recorders = recorders;
    this.kinds = kinds;
    this.builds = builds;
    this.lobbies = lobbies;
    this.seats = seats;
    this.guard = guard;
    this.threads = threads;
    this.clock = clock;
    this.unrecoverable = new UnrecoverableMatches(recorders, kinds, lobbies, finalizer, threads);
  }

  /** Completes when no replay is under way. */
  public CompletableFuture<Void> whenReplayed() {
    return replays.whenIdle();
  }

  /** Lets the rooms play, which wait for this so that none runs before its players can connect. */
  public CompletableFuture<Void> start() {
    started.complete(null);
    return resumes
        .whenIdle()
        .thenRun(
            () -> {
              if (tried.get() > 0) {
                LOG.info("Recovered {} of {} matches", resumed.get(), tried.get());
              }
            });
  }

  /** Completes when the matches that have been replayed for a takeover all play. */
  public CompletableFuture<Void> whenResumed() {
    return resumes.whenIdle();
  }

  /** Completes when each match has gone on, been ended, or failed to be restored. */
  public CompletableFuture<Void> whenIdle() {
    return restores.whenIdle();
  }

  /** Replays a match that another node still runs. The caller must restore it or dispose of it. */
  public CompletionStage<MatchReplay> prepare(long gameId) {
    MatchReplay replay = new MatchReplay(gameId, kinds, seats);
    return onReplayThread(
            () ->
                replay.catchUp(journal()) instanceof MatchRestorer.Restored restored
                    ? replay.findPlayers(restored.match()).thenApply(found -> replay)
                    : completedFuture(replay))
        .whenComplete(
            (same, failure) -> {
              if (failure != null) {
                replay.dispose();
              }
            });
  }

  /**
   * Has a match go on that this node has claimed. The stage gives whether it does, and fails if the
   * record is left as it was.
   *
   * @param prepared null unless the match is being moved here
   * @param isOwned asked just before the room starts
   */
  public CompletionStage<Boolean> restore(
      long gameId, long epoch, @Nullable MatchReplay prepared, BooleanSupplier isOwned) {
    Restore restore =
        new Restore(
            prepared != null ? prepared : new MatchReplay(gameId, kinds, seats),
            epoch,
            prepared != null,
            isOwned);
    Runnable ended = restores.begin();
    tried.incrementAndGet();
    Runnable replayed = prepared == null ? replays.begin() : () -> {};
    return onReplayThread(
            () -> {
              try {
                return restore.run();
              } finally {
                replayed.run();
              }
            })
        .whenComplete(
            (goesOn, failure) -> {
              replayed.run();
              restore.end(failure == null);
              ended.run();
            });
  }

  private <T> CompletionStage<T> onReplayThread(Callable<CompletionStage<T>> work) {
    return BlockingPool.submit(threads, RoomRestorer.class.getClassLoader(), work)
        .thenCompose(stage -> stage);
  }

  private Journal journal() {
    return recorders.journal().orElseThrow();
  }

  /** One attempt at one match. */
  private final class Restore {
    private final MatchReplay replay;
    private final long epoch;
    private final boolean isMove;
    private final boolean isAfterBoot = started.isDone();
    private final BooleanSupplier isOwned;
    private StepWatcher watcher = StepWatcher.NONE;

    Restore(MatchReplay replay, long epoch, boolean isMove, BooleanSupplier isOwned) {
      this.replay = replay;
      this.epoch = epoch;
      this.isMove = isMove;
      this.isOwned = isOwned;
    }

    CompletionStage<Boolean> run() throws IOException {
      long gameId = replay.gameId;
      CrashLoopGuard.Watch watch = isMove ? null : guard.watch(gameId);
      watcher = requireNonNullElse(watch, StepWatcher.NONE);
      CompletionStage<?> ended;
      try {
        if (watch != null && watch.isGuilty()) {
          ended = unrecoverable.setAside(gameId, "the process has died twice while running it");
        } else {
          MatchRestorer.Result result =
              catchUp(
                  watch != null && watch.strikes > 0
                      ? isolation.writeLock()
                      : isolation.readLock());
          if (result instanceof MatchRestorer.Restored restored) {
            return resume(restored).thenApply(open -> true);
          }
          ended =
              recorders.finish(
                  gameId, ClosingFrames.nameOf(((MatchRestorer.Ended) result).closing()));
        }
      } catch (Divergence divergence) {
        ended = unrecoverable.closeAsDifferent(gameId, divergence);
      } catch (DamagedRecordException | MatchReplay.NoBuildException ruin) {
        ended = unrecoverable.setAside(gameId, String.valueOf(ruin.getMessage()));
      }
      return ended.thenApply(done -> false);
    }

    private MatchRestorer.Result catchUp(Lock lock) throws IOException, Divergence {
      lock.lock();
      watcher.beforeStep();
      try {
        return replay.catchUp(journal());
      } finally {
        watcher.afterStep();
        lock.unlock();
      }
    }

    private CompletionStage<?> resume(MatchRestorer.Restored restored) throws IOException {
      journal().resume(replay.gameId, restored.position());
      Lobby current = lobbies.successorOf(restored.kind()).orElse(null);
      Lobby older =
          current != null && !builds.isUpgrade(restored.kind(), current.kind()) ? current : null;
      Runnable launched = isMove ? () -> {} : resumes.begin();
      resumed.incrementAndGet();
      Lobby lobby = lobbies.of(restored.kind());
      return Stages.all(
              List.of(
                  replay.findPlayers(restored.match()),
                  started,
                  isMove ? started : Stages.doneOrAfter(whenReplayed(), clock, LONGEST_HOLD)))
          .thenCompose(ready -> lobby.run(() -> launch(lobby, restored, older)))
          .whenComplete((open, failure) -> launched.run());
    }

    private CompletionStage<Void> launch(
        Lobby lobby, MatchRestorer.Restored restored, @Nullable Lobby older) {
      if (!isOwned.getAsBoolean()) {
        throw Failures.nodeLost();
      }
      LiveRoom room = lobby.resume(restored, epoch, watcher, isAfterBoot);
      watcher = StepWatcher.NONE;
      replay.onLaunched();
      lobbies
          .successorOf(restored.kind())
          .filter(current -> !current.equals(older))
          .ifPresent(room::switchTo);
      return room.whenOpen().exceptionally(closedAtOnce -> null);
    }

    void end(boolean isDecided) {
      watcher.close(isDecided);
      replay.dispose();
    }
  }
}
