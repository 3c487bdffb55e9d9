package dev.tactus.core.recovery;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.lobby.Lobbies;
import dev.tactus.core.lobby.Lobby;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRestorer;
import dev.tactus.core.replay.RecordOutline;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.MatchFinalizer;
import dev.tactus.core.room.Resumption;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.room.StepWatcher;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.InFlight;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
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
  private final RoomRegistry registry;
  private final CrashLoopGuard guard;
  private final RoomClocks clocks;
  private final UnrecoverableMatches unrecoverable;
  private final Executor threads;
  private final Scheduler clock;

  private final Set<Restore> replaying = ConcurrentHashMap.newKeySet();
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
      RoomRegistry registry,
      RoomClocks clocks,
      CrashLoopGuard guard,
      MatchFinalizer finalizer,
      Executor threads,
      Scheduler clock) {
    this.recorders = recorders;
    this.kinds = kinds;
    this.builds = builds;
    this.lobbies = lobbies;
    this.registry = registry;
    this.guard = guard;
    this.clocks = clocks;
    this.threads = threads;
    this.clock = clock;
    this.unrecoverable =
        new UnrecoverableMatches(recorders, kinds, lobbies, finalizer, registry.paused, threads);
  }

  /** Completes when no replay is under way. */
  public CompletableFuture<Void> whenReplayed() {
    return replays.whenIdle();
  }

  /** Lets the rooms play, which wait for this so that none runs before its players can connect. */
  public CompletableFuture<Void> start() {
    started.complete(null);
    if (registry.paused.holdsSeats()) {
      List.copyOf(replaying).forEach(Restore::holdSeats);
    }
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
    MatchReplay replay = new MatchReplay(gameId, kinds, registry.directory);
    return onReplayThread(
            () ->
                replay.catchUp(journal(), tick -> {}) instanceof MatchRestorer.Restored restored
                    ? replay.findPlayers(restored).thenApply(found -> replay)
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
   * @param lastOwner the incarnation that the match comes from
   * @param prepared null unless the match is being moved here
   * @param isForced whether to try a match that has harmed a node before
   * @param isOwned asked just before the room starts
   */
  public CompletionStage<Boolean> restore(
      long gameId,
      long epoch,
      String lastOwner,
      @Nullable MatchReplay prepared,
      boolean isForced,
      BooleanSupplier isOwned) {
    Runnable ended = restores.begin();
    tried.incrementAndGet();
    Restore restore =
        new Restore(
            prepared != null ? prepared : new MatchReplay(gameId, kinds, registry.directory),
            epoch,
            lastOwner,
            prepared != null,
            isOwned);
    return onReplayThread(() -> restore.run(isForced))
        .handle(
            (goesOn, failure) ->
                restore
                    .end(failure == null)
                    .thenCompose(
                        unwatched ->
                            failure == null ? completedFuture(goesOn) : failedFuture(failure)))
        .thenCompose(stage -> stage)
        .whenComplete((goesOn, failure) -> ended.run());
  }

  /** Closes a match that this node has claimed, without running it. */
  public CompletionStage<?> close(long gameId, String reason) {
    return onReplayThread(
        () -> {
          try {
            return unrecoverable.close(unrecoverable.outlineOf(gameId), reason).thenRun(() -> {});
          } catch (NoSuchFileException deleted) {
            return unrecoverable.closeAsMissing(gameId, reason).thenRun(() -> {});
          }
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
    private final long gameId;
    private final long epoch;
    private final String lastOwner;
    private final boolean isMove;
    private final boolean isAfterBoot = started.isDone();
    private final BooleanSupplier isOwned;
    private final Runnable replayed;

    /** A match that is being moved has just run at another node, so it gets no watch. */
    private CrashLoopGuard.@Nullable Watch watch;

    Restore(
        MatchReplay replay, long epoch, String lastOwner, boolean isMove, BooleanSupplier isOwned) {
      this.replay = replay;
      this.gameId = replay.gameId;
      this.epoch = epoch;
      this.lastOwner = lastOwner;
      this.isMove = isMove;
      this.isOwned = isOwned;
      this.replayed = isMove ? () -> {} : replays.begin();
      replaying.add(this);
    }

    CompletionStage<Boolean> run(boolean isForced) throws IOException {
      CrashLoopGuard.Watch own = isMove ? null : guard.watch(gameId);
      watch = own;
      if (own == null || !own.isSuspect()) {
        return replay();
      }
      return own.isGuilty() && !isForced
          ? suspend(
              "it has ended its process, filled the heap or got stuck, more than once",
              own.penalty())
          : own.inTurn(
                  () -> BlockingPool.submit(threads, getClass().getClassLoader(), this::replay))
              .thenCompose(stage -> stage);
    }

    private CompletionStage<Boolean> replay() throws IOException {
      CompletionStage<?> ended;
      try {
        MatchRestorer.Result result = catchUp();
        if (result instanceof MatchRestorer.Restored restored) {
          return resume(restored).thenApply(open -> true);
        }
        ended = unrecoverable.finish(((MatchRestorer.Ended) result).closing());
      } catch (Divergence divergence) {
        ended = unrecoverable.closeAsDifferent(gameId, divergence);
      } catch (DamagedRecordException ruin) {
        ended = unrecoverable.setAside(gameId, String.valueOf(ruin.getMessage()));
      } catch (HeapCheck.HeapFullException full) {
        replay.disposeMatch();
        return suspend(
            String.valueOf(full.getMessage()), watch == null ? null : watch.onHeapFull());
      } catch (IOException trouble) {
        return suspend(
            trouble.getClass() == IOException.class
                ? String.valueOf(trouble.getMessage())
                : trouble.toString(),
            null);
      } finally {
        onReplayed();
      }
      return ended.thenApply(done -> false);
    }

    private MatchRestorer.Result catchUp() throws IOException, Divergence {
      CrashLoopGuard.Watch own = watch;
      if (own == null) {
        return replay.catchUp(journal(), tick -> {});
      }
      try {
        own.beforeReplay();
        return replay.catchUp(journal(), own::beforeReplayOf);
      } finally {
        own.afterReplay();
        stopReplaying();
      }
    }

    private synchronized void stopReplaying() {
      replaying.remove(this);
    }

    private void onReplayed() {
      stopReplaying();
      replayed.run();
    }

    /** The node starts while this is still being replayed, and a login must list it. */
    void holdSeats() {
      try {
        RecordOutline outline = unrecoverable.outlineOf(gameId);
        synchronized (this) {
          if (replaying.contains(this)) {
            registry.paused.holdSeats(outline.closing().getOpening(), outline.seated());
          }
        }
      } catch (IOException unreadable) {
        LOG.debug("The seats of room {} can't be read: {}", gameId, unreadable.toString());
      }
    }

    /** Fails, unless the record shows that the match has been closed meanwhile. */
    private CompletionStage<Boolean> suspend(String cause, @Nullable Duration penalty) {
      RecordOutline outline;
      try {
        outline = unrecoverable.outlineOf(gameId);
      } catch (IOException unreadable) {
        return failedFuture(new RestoreFailure(cause, "", penalty));
      }
      if (outline.isClosed()) {
        return unrecoverable.finish(outline.closing()).thenApply(done -> false);
      }
      registry.paused.holdSeats(outline.closing().getOpening(), outline.seated());
      return failedFuture(
          new RestoreFailure(cause, outline.closing().getOpening().getKind(), penalty));
    }

    private CompletionStage<?> resume(MatchRestorer.Restored restored) throws IOException {
      long time =
          isMove || restored.kind().ticks()
              ? restored.match().nanos()
              : clocks.timeOf(gameId, restored.match(), lastOwner);
      journal().resume(gameId, restored.position());
      Lobby current = lobbies.successorOf(restored.kind()).orElse(null);
      Lobby older =
          current != null && !builds.isUpgrade(restored.kind(), current.kind()) ? current : null;
      Runnable launched = isMove ? () -> {} : resumes.begin();
      resumed.incrementAndGet();
      Lobby lobby = lobbies.listing(restored.kind());
      return Stages.all(
              List.of(
                  replay.findPlayers(restored),
                  started,
                  isMove ? started : Stages.doneOrAfter(whenReplayed(), clock, LONGEST_HOLD)))
          .thenCompose(ready -> lobby.run(() -> launch(lobby, restored, time, older)))
          .whenComplete((open, failure) -> launched.run());
    }

    private CompletionStage<Void> launch(
        Lobby lobby, MatchRestorer.Restored restored, long time, @Nullable Lobby older) {
      if (!isOwned.getAsBoolean()) {
        throw Failures.nodeLost();
      }
      LiveRoom room =
          lobby.resume(
              restored,
              new Resumption(
                  epoch, requireNonNullElse(watch, StepWatcher.NONE), time, isAfterBoot, !isMove));
      watch = null;
      replay.onLaunched();
      lobbies
          .successorOf(restored.kind())
          .filter(current -> !current.equals(older))
          .ifPresent(room::switchTo);
      return room.whenOpen().exceptionally(closedAtOnce -> null);
    }

    CompletionStage<?> end(boolean isDecided) {
      onReplayed();
      replay.dispose();
      return watch == null
          ? completedFuture(null)
          : watch.close(isDecided ? StepWatcher.Outcome.SURVIVED : StepWatcher.Outcome.STOPPED);
    }
  }
}
