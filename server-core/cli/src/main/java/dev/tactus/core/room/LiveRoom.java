package dev.tactus.core.room;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.Route;
import dev.tactus.core.value.RawData;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The service that runs one match in real time. Its package-private methods are thread-safe. */
final class LiveRoom implements Service {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  private static final int INPUTS_PER_TICK = 10_000;

  final String id;
  final Opening opening;
  final ServiceCell cell;
  final RoomInbox door;
  final Doorman doorman;
  final long epoch;

  // These three change if the match goes on in another build.
  volatile Kind kind;
  volatile Lobby lobby;
  volatile Route<RawData> route;

  /** Whether the match goes on at another node. */
  volatile boolean isLeaving;

  /** Completes when the game's constructor has run, and that step is recorded. */
  final CompletableFuture<Void> opened = new CompletableFuture<>();

  private final RoomHost host;

  final OutputDispatcher release;
  private final StepScheduler scheduler;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /** Null if the match is not recorded. */
  private final @Nullable StepRecorder recorder;

  /** The senders of each step that the journal has yet to accept. */
  private final Queue<List<InputSender>> waiting = new ArrayDeque<>(2);

  private CrashLoopGuard.Mark probation = CrashLoopGuard.Mark.NONE;
  private Match match;
  private boolean mayFollow;
  private boolean halted;
  private boolean toldFull;

  /** {@code recorded} is the size of the match's record so far. */
  LiveRoom(
      RoomHost host,
      Lobby lobby,
      Opening opening,
      Match match,
      long recorded,
      long epoch,
      ServiceCell cell) {
    this.epoch = epoch;
    this.id = Long.toUnsignedString(opening.getGameId());
    this.kind = lobby.kind;
    this.opening = opening;
    this.lobby = lobby;
    this.cell = cell;
    this.host = host;
    this.match = match;
    this.scheduler = new StepScheduler(kind.rules().tickHertz(), host, cell, this::step);
    this.door = new RoomInbox(host.conf.limits(), scheduler::knock);
    this.release = new OutputDispatcher(this, host);
    this.doorman = new Doorman(this, host, door, release);
    this.route = host.routes.door(cell, kind.name(), door::offer, doorman::hear);
    this.recorder =
        kind.rules().recorded() && host.recorders.journal().isPresent()
            ? new StepRecorder(
                match,
                opening,
                recorded,
                host.conf.records().maxMatchBytes(),
                new JournalWriteQueue(
                    opening.getGameId(), recorded > 0, host, cell, this::onRecordFailed))
            : null;
    match.goLive(cell::explain);
  }

  Optional<String> code() {
    return Optional.of(opening.getCode()).filter(code -> !code.isEmpty());
  }

  /** Call on its turn. */
  long tick() {
    return match.tick();
  }

  /** The first turn of a new match. */
  void start() {
    host.directory.held.put(opening.getGameId(), this);
    host.directory.add(this);
    List<Output> outputs;
    try {
      outputs = match.open();
    } catch (Throwable failure) {
      retire(cell.explain(failure));
      cell.exit();
      return;
    }
    scheduler.start(0);
    keep(RoomInbox.Batch.EMPTY, outputs);
    awaitTimers();
    if (!lobby.isCurrent()) {
      offerNewBuild();
    }
  }

  /** The first turn of a match that a replay has brought back. */
  void resume(CrashLoopGuard.Mark mark) {
    host.directory.held.put(opening.getGameId(), this);
    probation = mark;
    // With no ticks, nothing is written while it waits, so the fatal step may be a far timer's.
    Duration lostTime = kind.ticks() ? Duration.ZERO : match.timeToLastTimer();
    cell.timers()
        .after(
            CrashLoopGuard.PROBATION.plus(lostTime),
            () -> {
              mark.acquit();
              probation = CrashLoopGuard.Mark.NONE;
            });
    host.directory.add(this);
    scheduler.start(match.nanos());
    door.add(Inputs.recovered(host.conf.sessions().resumeWindow()));
    match.players().forEach(release::reseat);
    letOut(match.tick(), match.standing(), List.of());
    offerNewBuild();
  }

  /** Has the match go on in the kind's current build as soon as it can, if that build wants it. */
  void offerNewBuild() {
    cell.post(
        () -> {
          mayFollow = true;
          follow();
        });
  }

  private void follow() {
    if (mayFollow && !halted && match.canSnapshot()) {
      mayFollow = false;
      BuildSwitch.wantedBy(host.directory, this)
          .flatMap(next -> BuildSwitch.of(this, match, next))
          .ifPresent(this::refit);
    }
  }

  private void refit(BuildSwitch refit) {
    match.dispose();
    match = refit.match();
    List<Output> standing = refit.standing();
    Lobby old = lobby;
    refit.lobby().takeIn(this, (Output.Occupancy) standing.get(0));
    lobby = refit.lobby();
    old.onGone(this);
    kind = lobby.kind;
    cell.passTo(kind.plugin());
    route = host.routes.door(cell, kind.name(), door::offer, doorman::hear);
    match.goLive(cell::explain);
    long tick = match.tick();
    if (recorder == null) {
      letOut(tick, standing, List.of());
    } else {
      recorder.rollInto(
          match, kind.build(), refit.snapshot(), () -> letOut(tick, standing, List.of()));
    }
  }

  private boolean step(long time) {
    if (match.isClosed() || halted) {
      return false;
    }
    if (recorder != null && recorder.writeQueue.isBehind()) {
      scheduler.pause();
      return false;
    }
    RoomInbox.Batch batch = door.take(kind.ticks() ? INPUTS_PER_TICK : 1);
    if (kind.ticks() || !batch.inputs().isEmpty() || match.nextDeadline() <= time) {
      probation.enter();
      keep(batch, match.step(time, batch.inputs()));
      probation.leave();
      follow();
    }
    awaitTimers();
    return true;
  }

  private void awaitTimers() {
    if (!kind.ticks() && door.isEmpty()) {
      scheduler.wakeAt(match.nextDeadline());
    } else {
      scheduler.knock();
    }
  }

  /** Lets out what the last step has made, once the journal has that step. */
  private void keep(RoomInbox.Batch batch, List<Output> outputs) {
    long tick = match.tick();
    if (recorder == null) {
      letOut(tick, outputs, batch.senders());
    } else if (!recorder.isSilent(batch.inputs(), outputs)) {
      waiting.add(batch.senders());
      recorder.write(batch.inputs(), outputs, () -> letOut(tick, outputs, waiting.remove()));
      recorder.snapshotIfDue(scheduler::resume);
      if (recorder.isFull() && !toldFull) {
        toldFull = true;
        LOG.error(
            "Room {} of {} is closed, since its record has reached records.max_match_bytes",
            id,
            kind.name());
        door.add(Inputs.close("record_full"));
      }
    }
  }

  private void letOut(long tick, List<Output> outputs, List<InputSender> senders) {
    scheduler.resume();
    release.release(tick, outputs, senders);
    opened.complete(null);
  }

  /** Suspends a recorded match, for the next start to resume. Any other is closed. */
  CompletableFuture<Void> leaveForStop() {
    if (recorder == null) {
      door.post(() -> door.add(Inputs.close("stopping")));
    } else {
      cell.post(this::suspend);
    }
    return ended;
  }

  boolean canMove() {
    return recorder != null;
  }

  /**
   * Suspends the match for another node to resume, and completes when this one has let go of it.
   */
  CompletableFuture<Void> handOver() {
    cell.post(
        () -> {
          announceLeaving();
          suspend();
        });
    return ended;
  }

  /**
   * Completes once the journal has said that the match is still this node's, or else it is gone.
   */
  CompletableFuture<?> confirm() {
    CompletableFuture<Void> confirmed = new CompletableFuture<>();
    cell.post(
        () -> {
          if (recorder == null || halted || match.isClosed()) {
            confirmed.complete(null);
          } else {
            recorder.writeQueue.confirm(() -> confirmed.complete(null));
            confirmed.thenRun(scheduler::resume);
          }
        });
    return CompletableFuture.anyOf(confirmed, ended);
  }

  /** Another node has taken the match over. What its journal never got, nobody sees. */
  private void onEvicted() {
    LOG.warn("Room {} of {} has been taken over by another node", id, kind.name());
    halted = true;
    announceLeaving();
    refuseWaiting(Mesh.lost());
    cell.exit();
  }

  private void announceLeaving() {
    isLeaving = true;
    release.audience.everyone().forEach(host.directory.onPlacesChanged);
  }

  private void refuseWaiting(TactusException why) {
    waiting.forEach(senders -> senders.forEach(sender -> sender.hear(null, why)));
  }

  private void suspend() {
    noteTime();
    if (!match.isClosed() && !halted) {
      halted = true;
      door.shut(Failures.stopping());
      requireNonNull(recorder).flush(cell::exit);
    }
  }

  /** An empty step, or each stop would set a waiting room's timers back to its last input. */
  private void noteTime() {
    long time = Math.min(scheduler.matchTime(), match.nextDeadline() - 1);
    if (!kind.ticks() && !match.isClosed() && !halted && time > match.nanos()) {
      keep(RoomInbox.Batch.EMPTY, match.step(time, List.of()));
    }
  }

  /** The room's last output has left. */
  void onClosed(Output.Closed closed) {
    if (closed.reason().equals("tick_failed")) {
      LOG.error("Room {} of {} is closed, since its tick keeps throwing", id, kind.name());
    }
    opened.complete(null);
    retire(Match.noRoom());
    new Conclusion(host, this, match, recorder).follow(closed);
  }

  /** What the journal hasn't accepted is never shown, so the game has no say in this close. */
  private void onRecordFailed() {
    JournalWriteQueue writeQueue = requireNonNull(recorder).writeQueue;
    if (writeQueue.refusal().filter(refusal -> !refusal.isLoss()).isPresent()) {
      onEvicted();
      return;
    }
    LOG.error(
        "Room {} of {} is closed, since its record can't be written: {}",
        id,
        kind.name(),
        writeQueue.trouble());
    TactusException why = new TactusException(503, "record_failed", "The match can't be recorded.");
    retire(why);
    refuseWaiting(why);
    release.audience.tellClosed(why.reason(), ByteString.EMPTY);
    new Conclusion(host, this, match, recorder).impose(why.reason());
  }

  private void retire(TactusException why) {
    halted = true;
    release.vacate();
    lobby.onGone(this);
    door.shut(why);
    opened.completeExceptionally(why);
  }

  @Override
  public void onStop() {
    if (recorder == null) {
      retire(Failures.gone());
      release.audience.tellClosed("stopping", ByteString.EMPTY);
    } else if (isLeaving) {
      retire(Failures.stopping());
    } else {
      // The match goes on at the next start, so its players keep their seats and hear nothing.
      door.shut(Failures.stopping());
      opened.completeExceptionally(Failures.stopping());
    }
    match.dispose();
    host.recorders.shared().ifPresent(journal -> journal.release(opening.getGameId()));
    host.directory.held.remove(opening.getGameId());
    ended.complete(null);
  }
}
