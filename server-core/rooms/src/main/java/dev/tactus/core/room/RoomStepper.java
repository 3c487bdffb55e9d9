package dev.tactus.core.room;

import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Departures;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.recording.ClosingFrames;
import dev.tactus.core.recording.JournalWriteQueue;
import dev.tactus.core.recording.StepRecorder;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.OutOfMemory;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.state.Viewers;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Steps a room's match, records each step, and lets its outputs out once it is recorded. */
final class RoomStepper {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  private static final int INPUTS_PER_TICK = 10_000;

  /** How often a state that may be lost is sent again, if the view stays as it is. */
  private static final int REPEATS_PER_SECOND = 10;

  final StepScheduler scheduler;
  final RoomInbox inbox;
  final Viewers viewers;
  final InputBuffers inputs;
  final RoomMembers members;
  final PendingDepartures departures;
  final RecoveryHold hold;

  /** Null if the match is not recorded. */
  final @Nullable StepRecorder recorder;

  private final LiveRoom room;
  private final RoomLifecycle lifecycle;
  private final OutputDispatcher outputs;
  private final StepWatcher watcher;
  private final RoomRegistry registry;
  private final Duration resumeWindow;

  /** The senders of each step that the journal has yet to accept. */
  private final Queue<List<InputSender>> waiting = new ArrayDeque<>(2);

  /** It changes if the match goes on in another build. */
  private Match match;

  private @Nullable RoomListing newerBuild;

  /** The last step that the journal has accepted. */
  private volatile long acceptedTick = -1;

  private long lastDepartureTick = -1;

  RoomStepper(LiveRoom room, RoomLifecycle lifecycle, LiveRoom.Origin origin, RoomLauncher node) {
    this.room = room;
    this.lifecycle = lifecycle;
    this.match = origin.match();
    this.watcher = origin.watcher();
    this.registry = node.registry();
    this.resumeWindow = node.conf().sessions().resumeWindow();
    ServiceCell cell = room.cell;
    Opening opening = room.opening;
    this.scheduler =
        new StepScheduler(opening.getTickHertz(), node.ticker(), cell, watcher, this::step);
    this.inbox = new RoomInbox(node.conf().limits(), scheduler::onWork);
    this.viewers =
        new Viewers(
            room.id(),
            registry.presence,
            registry.directory.senderOf(room),
            cell,
            room.kind().ticks(),
            () -> this.match.hasOwnViews(),
            () -> this.match.budget());
    this.inputs = new InputBuffers(room.id(), registry.presence, viewers);
    this.departures = new PendingDepartures(room, scheduler::onWork);
    this.hold = new RecoveryHold(cell, registry.presence, scheduler);
    this.members = new RoomMembers(room, viewers, inbox, registry, departures, resumeWindow);
    this.outputs = new OutputDispatcher(room, viewers, members, inbox, node.calls(), departures);
    this.recorder =
        room.kind().rules().recorded() && node.recorders().journal().isPresent()
            ? new StepRecorder(
                match,
                opening,
                origin.recorded(),
                origin.snapshotNanos(),
                node.conf().records().maxMatchBytes(),
                new JournalWriteQueue(opening.getGameId(), node.recorders(), cell, lifecycle))
            : null;
    match.goLive(cell::explain);
  }

  Match match() {
    return match;
  }

  /** The first turn of a new match. */
  void start() {
    registry.add(room);
    List<Output> first;
    try {
      first = match.open();
    } catch (Throwable failure) {
      lifecycle.onFailedToOpen(failure);
      return;
    }
    scheduler.start(0, false);
    record(RoomInbox.Batch.EMPTY, first);
    if (recorder == null) {
      scheduleNextStep();
    } else {
      // Nobody can get in before the opening is recorded, so the match's time begins only then.
      scheduler.pause();
    }
  }

  /** The first turn of a match that a replay has brought back. */
  void resume(Resumption how) {
    inbox.add(Inputs.recovered(resumeWindow));
    match.players().forEach(members::reseat);
    registry.add(room);
    boolean ticks = room.kind().ticks();
    // A timer that was due has no recorded step, so it must still be ahead when the hold ends.
    long time = Math.max(match.nanos(), Math.min(how.matchTime(), match.nextDeadline() - 1));
    scheduler.start(time, how.stepsAtOnce());
    // With no ticks, nothing is written while it waits, so the fatal step may be a far timer's.
    Duration lostTime = ticks ? Duration.ZERO : match.timeToLastTimer();
    // A hold records its players' drops at the time where it stands, and a second crash may follow.
    hold.begin(
        how.awaitsPlayers() ? match.connectedSince(ticks ? time + 1 : time) : List.of(),
        () -> watcher.start(room.cell, lostTime));
    release(match.tick(), match.standing(), List.of(), Departures.NONE);
  }

  /** Has the match go on in the build of that lobby, as soon as it can give a snapshot. */
  void switchTo(RoomListing newer) {
    newerBuild = newer;
    switchIfAble();
  }

  private void switchIfAble() {
    RoomListing next = newerBuild;
    if (next != null && lifecycle.phase().steps && match.canSnapshot()) {
      newerBuild = null;
      if (!next.equals(room.lobby()) && next.kind().plugin().phase() == PluginScope.Phase.SERVING) {
        BuildSwitch.of(room, match, next.kind()).ifPresent(restored -> goOnIn(next, restored));
      }
    }
  }

  private void goOnIn(RoomListing next, BuildSwitch restored) {
    match.dispose();
    match = restored.match();
    List<Output> standing = restored.standing();
    room.passTo(next, (Output.Occupancy) standing.get(0));
    match.goLive(room.cell::explain);
    long tick = match.tick();
    if (recorder == null) {
      release(tick, standing, List.of(), Departures.NONE);
    } else {
      recorder.rollInto(
          match,
          next.kind(),
          restored.snapshot(),
          () -> release(tick, standing, List.of(), Departures.NONE));
    }
  }

  private boolean step(long time) {
    if (match.isClosed() || !lifecycle.phase().steps) {
      return false;
    }
    if (recorder != null && recorder.queue.isBehind()) {
      scheduler.pause();
      return false;
    }
    if (room.kind().ticks() && hold.skipsTick(inbox.isAwaited() || room.isLeaving())) {
      return false;
    }
    RoomInbox.Batch batch = inbox.take(room.kind().ticks() ? INPUTS_PER_TICK : 1);
    if (room.kind().ticks()) {
      RoomType.Definition rules = room.kind().rules();
      viewers.repeatLostStates(Math.max(rules.syncEvery(), rules.tickHertz() / REPEATS_PER_SECOND));
      play(time, inputs.addNextTo(batch, match));
    } else if (!batch.inputs().isEmpty() || match.nextDeadline() <= time) {
      play(time, batch);
    }
    if (lifecycle.phase() == RoomPhase.DRAINING && inbox.isEmpty() && !hasDeparturesPending()) {
      lifecycle.suspend(RoomPhase.LEFT);
    }
    scheduleNextStep();
    return true;
  }

  /** They are in {@link #departures} only once the journal has accepted their step. */
  private boolean hasDeparturesPending() {
    return !departures.isEmpty() || acceptedTick < lastDepartureTick;
  }

  private void play(long time, RoomInbox.Batch batch) {
    try {
      List<Output> made = match.step(time, batch.inputs());
      if (lifecycle.phase().steps) {
        record(batch, made);
        switchIfAble();
      } else {
        batch.senders().forEach(sender -> sender.answer(null, Failures.paused()));
      }
    } catch (OutOfMemoryError full) {
      // The step is half done, so only the record has the match now.
      OutOfMemory.report(full);
      batch.senders().forEach(sender -> sender.answer(null, Failures.timeout()));
      room.pause.onOutOfMemory(full);
    }
  }

  private void scheduleNextStep() {
    if (!room.kind().ticks() && inbox.isEmpty()) {
      scheduler.wakeAt(match.nextDeadline());
    } else {
      scheduler.onWork();
    }
  }

  /** Lets out what the last step has made, once the journal has that step. */
  private void record(RoomInbox.Batch batch, List<Output> made) {
    long tick = match.tick();
    Departures leaving = match.lastDepartures();
    if (!leaving.chains().isEmpty()) {
      lastDepartureTick = tick;
    }
    if (recorder == null) {
      release(tick, made, batch.senders(), leaving);
    } else if (!recorder.isSilent(batch.inputs(), made)) {
      waiting.add(batch.senders());
      recorder.write(batch.inputs(), made, () -> release(tick, made, waiting.remove(), leaving));
      recorder.snapshotIfDue(scheduler::resume);
      if (recorder.hasJustFilled()) {
        LOG.error(
            "Room {} of {} is closed, since its record has reached records.max_match_bytes",
            room.id(),
            room.opening.getKind());
        inbox.add(Inputs.close("record_full"));
      }
    }
  }

  private void release(
      long tick, List<Output> made, List<InputSender> senders, Departures leaving) {
    acceptedTick = tick;
    scheduler.resume();
    outputs.dispatch(tick, made, senders, leaving);
    lifecycle.opened.complete(null);
  }

  /**
   * Without this empty step, each stop would set a waiting room's timers back to its last input.
   */
  void recordTime() {
    long time = Math.min(scheduler.matchTime(), match.nextDeadline() - 1);
    if (!room.kind().ticks() && time > match.nanos()) {
      record(RoomInbox.Batch.EMPTY, match.step(time, List.of()));
    }
  }

  /** Empty unless the room is recorded and doesn't tick. Safe on any thread. */
  Optional<LiveRoom.ClockReading> readClock() {
    return recorder == null || room.kind().ticks() || acceptedTick < 0
        ? Optional.empty()
        : Optional.of(new LiveRoom.ClockReading(acceptedTick, scheduler.matchTime()));
  }

  /** A snapshot needs current views, so a room that is between two syncs ticks on to the next. */
  void writeLastSnapshot() {
    if (recorder != null && match.snapshotInterval().isPresent()) {
      while (match.isBetweenSyncs() && !match.isClosed()) {
        record(RoomInbox.Batch.EMPTY, match.step(0, List.of()));
      }
      recorder.writeLastSnapshot();
    }
  }

  /** Fails the inputs of the steps that the journal has yet to accept. */
  void refuseWaiting(TactusException why) {
    waiting.forEach(senders -> senders.forEach(sender -> sender.answer(null, why)));
  }

  Closing.Builder closing(String reason) {
    return recorder == null
        ? ClosingFrames.of(match, room.opening, reason)
        : recorder.closing(reason);
  }
}
