package dev.tactus.core.room;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.recording.JournalWriteQueue;
import dev.tactus.core.recording.StepRecorder;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.spi.cluster.NotOwnerException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A room's phase, and each way in which its time on this node can end. */
final class RoomLifecycle implements JournalWriteQueue.Listener {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");

  final CompletableFuture<Void> opened = new CompletableFuture<>();
  final CompletableFuture<LiveRoom.Stop> stopped = new CompletableFuture<>();

  private final LiveRoom room;
  private final ServiceCell cell;
  private final RoomRegistry registry;
  private final MatchFinalizer finalizer;
  private final StepWatcher watcher;

  private volatile RoomPhase phase = RoomPhase.PLAYING;
  private LiveRoom.Stop stop = LiveRoom.Stop.SUSPENDED;

  RoomLifecycle(LiveRoom room, StepWatcher watcher, RoomLauncher node) {
    this.room = room;
    this.cell = room.cell;
    this.registry = node.registry();
    this.finalizer = node.finalizer();
    this.watcher = watcher;
  }

  RoomPhase phase() {
    return phase;
  }

  /** The game's constructor has thrown. */
  void onFailedToOpen(Throwable failure) {
    room.pause.end(true);
    halt(RoomPhase.HALTED, cell.explain(failure));
    exitAfter(finalizer.discard(cell, room.opening));
  }

  /**
   * For a node that stops. A recorded match is suspended for the next start, and any other closed.
   */
  CompletableFuture<LiveRoom.Stop> stop() {
    if (room.pause.isOn()) {
      room.pause.giveUp();
    } else if (!room.isRecorded()) {
      room.stepper.inbox.post(() -> room.stepper.inbox.add(Inputs.close("stopping")));
    } else {
      cell.post(() -> suspend(RoomPhase.HALTED));
    }
    return stopped;
  }

  CompletionStage<LiveRoom.Stop> evict() {
    if (!room.isRecorded()) {
      room.stepper.inbox.post(() -> room.stepper.inbox.add(Inputs.close("lost")));
    } else {
      cell.post(this::abandon);
    }
    return stopped;
  }

  /** A closed match's report may be out of this node's reach now, and its next owner repeats it. */
  private void abandon() {
    if (room.stepper.match().isClosed()) {
      phase = phase.steps ? RoomPhase.LEFT : phase;
      cell.exit();
    } else {
      suspend(RoomPhase.LEFT);
    }
  }

  CompletionStage<LiveRoom.Stop> handOver(Supplier<CompletionStage<?>> holdInputs) {
    cell.post(
        () -> {
          if (phase == RoomPhase.PLAYING) {
            phase = RoomPhase.LEAVING;
            cell.adopt(holdInputs.get())
                .thenRun(
                    () -> {
                      if (phase == RoomPhase.LEAVING) {
                        phase = RoomPhase.DRAINING;
                        room.stepper.scheduler.onWork();
                      }
                    });
          }
        });
    return stopped;
  }

  void suspend(RoomPhase next) {
    if (room.stepper.match().isClosed() || !phase.steps) {
      return;
    }
    room.stepper.recordTime();
    // The target of a move has replayed the match already, and a snapshot would only undo that.
    if (!next.isLeaving) {
      room.stepper.writeLastSnapshot();
    }
    phase = next;
    room.stepper.inbox.shut(next.isLeaving ? Failures.moving() : Failures.stopping());
    requireNonNull(room.stepper.recorder).flush(cell::exit);
  }

  /** Whoever hears of a close may ask another node for the key's room, and must get a new one. */
  void afterFreeingKey(Runnable close) {
    if (room.opening.getKey().isEmpty()) {
      close.run();
    } else {
      finalizer.discard(cell, room.opening).whenComplete((freed, failure) -> close.run());
    }
  }

  /** The room's last output has left. */
  void onClosed(Output.Closed closed, List<Player> owed) {
    if (closed.reason().equals("tick_failed")) {
      LOG.error(
          "Room {} of {} is closed, since its tick keeps throwing",
          room.id(),
          room.opening.getKind());
    }
    opened.complete(null);
    halt(RoomPhase.HALTED, Match.noRoom());
    finish(
        room.stepper.closing(closed.reason()).setOutcomeBytes(closed.outcome()).setIsOwnEnd(true),
        owed,
        completedFuture(room.isRecorded()));
  }

  /**
   * Leaves the match to be restored from its record, or closes it if it has none. No step that the
   * journal hasn't accepted is kept. Safe on any thread, since the room's own may never come back.
   */
  synchronized void giveUp(StepWatcher.Outcome outcome) {
    StepRecorder recorder = room.stepper.recorder;
    if (!phase.steps) {
      return;
    }
    if (recorder == null || !opened.isDone()) {
      phase = RoomPhase.HALTED;
      cell.post(
          () -> {
            if (!opened.isCompletedExceptionally()) {
              closeAs(room.pause.closeReason().orElse("lost"), Failures.gone());
            }
          });
      return;
    }
    phase = RoomPhase.DROPPED;
    registry.handOver(room);
    room.lobby().onGone(room);
    room.stepper.inbox.refuseArrivals(Failures.paused());
    cell.post(cell::exit);
    recorder
        .queue
        .shut()
        .thenCompose(written -> watcher.close(outcome))
        .thenRun(() -> stopped.complete(LiveRoom.Stop.SUSPENDED));
  }

  @Override
  public void onStalled(String cause) {
    if (phase.steps) {
      room.stepper.scheduler.pause();
      room.pause.onJournalStalled(cause);
    }
  }

  @Override
  public void onRecovered() {
    room.pause.end(false);
  }

  @Override
  public void onRefused(NotOwnerException refusal) {
    if (refusal.isLoss()) {
      LOG.error(
          "Room {} of {} is closed, since the journal has lost steps that its players have seen: {}",
          room.id(),
          room.opening.getKind(),
          refusal.getMessage());
      closeAs(
          "record_failed",
          new TactusException(503, "record_failed", "The match can't be recorded."));
      return;
    }
    LOG.warn(
        "Room {} of {} has been taken over by another node", room.id(), room.opening.getKind());
    stop = LiveRoom.Stop.TAKEN;
    phase = RoomPhase.LEFT;
    room.stepper.refuseWaiting(Failures.nodeLost());
    cell.exit();
  }

  /** The game has no say in this, since its state is past what its players have been shown. */
  private void closeAs(String reason, TactusException why) {
    room.pause.end(true);
    room.stepper.departures.releaseAll();
    List<Player> owed = room.stepper.members.owedResult(reason, room.stepper.match().absent());
    room.stepper.members.close(
        reason,
        ByteString.EMPTY,
        () -> {
          halt(RoomPhase.HALTED, why);
          room.stepper.refuseWaiting(why);
        });
    StepRecorder recorder = room.stepper.recorder;
    finish(
        room.stepper.closing(reason),
        owed,
        recorder == null ? completedFuture(false) : cell.adopt(recorder.queue.shut()));
  }

  private void finish(
      Closing.Builder closing, List<Player> owed, CompletionStage<Boolean> hasRecord) {
    exitAfter(finalizer.finish(room.kind(), cell, closing.build(), owed, hasRecord));
  }

  private void exitAfter(CompletionStage<?> lastWork) {
    lastWork.whenComplete(
        (done, failure) -> {
          stop =
              failure == null || !room.isRecorded()
                  ? LiveRoom.Stop.FINISHED
                  : LiveRoom.Stop.SUSPENDED;
          cell.exit();
        });
  }

  private void halt(RoomPhase next, TactusException why) {
    phase = next;
    registry.remove(room);
    room.lobby().onGone(room);
    room.stepper.inbox.shut(why);
    opened.completeExceptionally(why);
  }

  void onStop() {
    room.stepper.departures.releaseAll();
    if (phase == RoomPhase.DROPPED) {
      room.stepper.inbox.shut(Failures.paused());
      room.stepper.refuseWaiting(Failures.timeout());
      room.stepper.match().dispose();
      return;
    }
    if (!room.isRecorded()) {
      stop = LiveRoom.Stop.FINISHED;
      room.stepper.members.close(
          "stopping", ByteString.EMPTY, () -> halt(RoomPhase.HALTED, Failures.gone()));
    } else if (phase.isLeaving) {
      registry.handOver(room);
      halt(RoomPhase.LEFT, Failures.moving());
    } else {
      // The match goes on at the next start, so its players keep their seats and hear nothing.
      room.stepper.inbox.shut(Failures.stopping());
      opened.completeExceptionally(Failures.stopping());
    }
    room.stepper.match().dispose();
    LiveRoom.Stop how = stop;
    watcher
        .close(
            how == LiveRoom.Stop.FINISHED
                ? StepWatcher.Outcome.SURVIVED
                : StepWatcher.Outcome.STOPPED)
        .thenRun(() -> stopped.complete(how));
  }
}
