package dev.tactus.core.room;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.core.config.Conf;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.recording.ClosingFrames;
import dev.tactus.core.recording.JournalWriteQueue;
import dev.tactus.core.recording.StepRecorder;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Message;
import dev.tactus.core.service.OutOfMemory;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.StuckListener;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.Route;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.state.Viewers;
import dev.tactus.core.value.RawData;
import dev.tactus.spi.cluster.NotOwnerException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The service that runs one match in real time. Its public methods are safe on any thread. */
public final class LiveRoom implements Service, Joinable, StuckListener {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  private static final int INPUTS_PER_TICK = 10_000;

  /** {@code recorded} is the size of the match's record so far. */
  record Origin(
      RoomListing lobby,
      Opening opening,
      Match match,
      long recorded,
      long snapshotNanos,
      long epoch,
      StepWatcher watcher) {}

  /** How a room's time on this node has ended. */
  public enum Stop {
    /** The match is over, and nothing is left to do for it. */
    FINISHED,
    /** The journal has the match, for this node or another to go on with. */
    SUSPENDED,
    /** Another node has claimed it. */
    TAKEN
  }

  public final Opening opening;
  public final ServiceCell cell;
  final RoomPause pause;

  private final String id;
  private final long epoch;
  private final Conf conf;
  private final RouteTable routes;
  private final RoomRegistry registry;
  private final MatchFinalizer finalizer;
  private final RoomInbox inbox;
  private final Viewers viewers;
  private final RoomMembers members;
  private final OutputDispatcher outputs;
  private final StepScheduler scheduler;
  private final StepWatcher watcher;
  private final CompletableFuture<Void> opened = new CompletableFuture<>();
  private final CompletableFuture<Stop> stopped = new CompletableFuture<>();

  /** Null if the match is not recorded. */
  private final @Nullable StepRecorder recorder;

  /** The senders of each step that the journal has yet to accept. */
  private final Queue<List<InputSender>> waiting = new ArrayDeque<>(2);

  // These three change if the match goes on in another build.
  private volatile RoomListing lobby;
  private volatile Route<RawData> route;
  private Match match;

  private volatile RoomPhase phase = RoomPhase.PLAYING;
  private Stop stop = Stop.SUSPENDED;

  private @Nullable RoomListing newerBuild;

  LiveRoom(Origin origin, ServiceCell cell, RoomLauncher node) {
    this.opening = origin.opening();
    this.id = Long.toUnsignedString(opening.getGameId());
    this.epoch = origin.epoch();
    this.lobby = origin.lobby();
    this.match = origin.match();
    this.watcher = origin.watcher();
    this.cell = cell;
    this.conf = node.conf();
    this.routes = node.routes();
    this.registry = node.registry();
    this.finalizer = node.finalizer();
    this.pause =
        new RoomPause(this, registry.paused, node.suspensions(), conf.sessions().resumeWindow());
    this.scheduler =
        new StepScheduler(opening.getTickHertz(), node.ticker(), cell, watcher, this::step);
    this.inbox = new RoomInbox(conf.limits(), scheduler::onWork);
    this.viewers =
        new Viewers(
            id,
            registry.presence,
            registry.directory.senderOf(this),
            cell,
            () -> this.match.hasOwnViews());
    this.members = new RoomMembers(this, viewers, inbox, registry, conf.sessions().resumeWindow());
    this.outputs = new OutputDispatcher(this, viewers, members, inbox, node.calls());
    this.route = routes.intoRoom(opening.getKind(), cell, this::offer, this::onMessage);
    this.recorder =
        kind().rules().recorded() && node.recorders().journal().isPresent()
            ? new StepRecorder(
                match,
                opening,
                origin.recorded(),
                origin.snapshotNanos(),
                conf.records().maxMatchBytes(),
                new JournalWriteQueue(
                    opening.getGameId(), node.recorders(), cell, new JournalListener()))
            : null;
    match.goLive(cell::explain);
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public long epoch() {
    return epoch;
  }

  @Override
  public boolean isLeaving() {
    return phase.isLeaving;
  }

  public Kind kind() {
    return lobby.kind();
  }

  public RoomListing lobby() {
    return lobby;
  }

  public Optional<String> code() {
    return Optional.of(opening.getCode()).filter(code -> !code.isEmpty());
  }

  public boolean isRecorded() {
    return recorder != null;
  }

  public boolean isPaused() {
    return pause.isOn();
  }

  /** Whether it is paused because the journal doesn't take its steps. */
  public boolean awaitsJournal() {
    return recorder != null && recorder.queue.isStalled();
  }

  Route<RawData> route() {
    return route;
  }

  /** Call on its turn, as also most methods of the viewers. */
  public long tick() {
    return match.tick();
  }

  public Viewers viewers() {
    return viewers;
  }

  /** Completes when the game's constructor has run, and that step is recorded. */
  public CompletionStage<Void> whenOpen() {
    return opened;
  }

  public CompletionStage<Stop> whenStopped() {
    return stopped;
  }

  /** A player's message would be stale after a pause, so it is refused. A service's waits. */
  private void offer(Message message) {
    if (pause.isOn()) {
      message.reject(Failures.paused());
    } else {
      inbox.offer(message);
    }
  }

  private void onMessage(ClientRequest<RawData> request) {
    Player player = request.player();
    members.checkConnection(player);
    inbox.admit(
        Inputs.say(player, request.action(), request.data(), request.key().orElse("")),
        InputSender.of(request));
  }

  /** {@code onApplied} runs on the room's turn, before the pushes that follow the input. */
  public CompletableFuture<Void> submit(Input input, Runnable onApplied) {
    return inbox.offer(onApplied, sender -> inbox.admit(input, sender));
  }

  public CompletableFuture<Void> spectate(Player player, Runnable onAdded) {
    return inbox.offer(onAdded, sender -> members.addSpectator(player, sender));
  }

  public CompletableFuture<Void> leave(Player player, Runnable onLeft) {
    return inbox.offer(onLeft, sender -> members.leave(player, sender));
  }

  @Override
  public void onPresenceChanged(Player player) {
    inbox.post(
        () -> {
          members.checkConnection(player);
          viewers.sync(player);
        });
  }

  @Override
  public void onSessionEnded(Player player) {
    members.onSessionEnded(player);
  }

  @Override
  public void resendState(Player player) {
    cell.post(() -> viewers.resend(player));
  }

  /** The first turn of a new match. */
  void start() {
    registry.add(this);
    List<Output> first;
    try {
      first = match.open();
    } catch (Throwable failure) {
      pause.end(true);
      halt(RoomPhase.HALTED, cell.explain(failure));
      exitAfter(finalizer.discard(cell, opening));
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
  void resume(boolean stepsAtOnce) {
    // With no ticks, nothing is written while it waits, so the fatal step may be a far timer's.
    watcher.start(cell, kind().ticks() ? Duration.ZERO : match.timeToLastTimer());
    inbox.add(Inputs.recovered(conf.sessions().resumeWindow()));
    match.players().forEach(members::reseat);
    registry.add(this);
    scheduler.start(match.nanos(), stepsAtOnce);
    release(match.tick(), match.standing(), List.of());
  }

  /** Has the match go on in the build of that lobby, as soon as it can give a snapshot. */
  public void switchTo(RoomListing newer) {
    cell.post(
        () -> {
          newerBuild = newer;
          switchIfAble();
        });
  }

  private void switchIfAble() {
    RoomListing next = newerBuild;
    if (next != null && phase.steps && match.canSnapshot()) {
      newerBuild = null;
      if (!next.equals(lobby) && next.kind().plugin().phase() == PluginScope.Phase.SERVING) {
        BuildSwitch.of(this, match, next.kind()).ifPresent(restored -> goOnIn(next, restored));
      }
    }
  }

  private void goOnIn(RoomListing next, BuildSwitch restored) {
    match.dispose();
    match = restored.match();
    List<Output> standing = restored.standing();
    RoomListing old = lobby;
    next.onAdopted(this);
    next.onOccupancy(this, (Output.Occupancy) standing.get(0));
    lobby = next;
    old.onGone(this);
    cell.passTo(kind().plugin());
    route = routes.intoRoom(opening.getKind(), cell, this::offer, this::onMessage);
    match.goLive(cell::explain);
    long tick = match.tick();
    if (recorder == null) {
      release(tick, standing, List.of());
    } else {
      recorder.rollInto(
          match, kind(), restored.snapshot(), () -> release(tick, standing, List.of()));
    }
  }

  private boolean step(long time) {
    if (match.isClosed() || !phase.steps) {
      return false;
    }
    if (recorder != null && recorder.queue.isBehind()) {
      scheduler.pause();
      return false;
    }
    RoomInbox.Batch batch = inbox.take(kind().ticks() ? INPUTS_PER_TICK : 1);
    if (kind().ticks() || !batch.inputs().isEmpty() || match.nextDeadline() <= time) {
      play(time, batch);
    }
    if (phase == RoomPhase.DRAINING && inbox.isEmpty()) {
      suspend(RoomPhase.LEFT);
    }
    scheduleNextStep();
    return true;
  }

  private void play(long time, RoomInbox.Batch batch) {
    try {
      List<Output> made = match.step(time, batch.inputs());
      if (phase.steps) {
        record(batch, made);
        switchIfAble();
      } else {
        batch.senders().forEach(sender -> sender.answer(null, Failures.paused()));
      }
    } catch (OutOfMemoryError full) {
      // The step is half done, so only the record has the match now.
      OutOfMemory.report(full);
      batch.senders().forEach(sender -> sender.answer(null, Failures.timeout()));
      pause.onOutOfMemory(full);
    }
  }

  private void scheduleNextStep() {
    if (!kind().ticks() && inbox.isEmpty()) {
      scheduler.wakeAt(match.nextDeadline());
    } else {
      scheduler.onWork();
    }
  }

  /** Lets out what the last step has made, once the journal has that step. */
  private void record(RoomInbox.Batch batch, List<Output> made) {
    long tick = match.tick();
    if (recorder == null) {
      release(tick, made, batch.senders());
    } else if (!recorder.isSilent(batch.inputs(), made)) {
      waiting.add(batch.senders());
      recorder.write(batch.inputs(), made, () -> release(tick, made, waiting.remove()));
      recorder.snapshotIfDue(scheduler::resume);
      if (recorder.hasJustFilled()) {
        LOG.error(
            "Room {} of {} is closed, since its record has reached records.max_match_bytes",
            id,
            opening.getKind());
        inbox.add(Inputs.close("record_full"));
      }
    }
  }

  private void release(long tick, List<Output> made, List<InputSender> senders) {
    scheduler.resume();
    outputs.dispatch(tick, made, senders);
    opened.complete(null);
  }

  /**
   * For a node that stops. A recorded match is suspended for the next start, and any other closed.
   */
  CompletableFuture<Stop> stop() {
    if (pause.isOn()) {
      pause.giveUp();
    } else if (recorder == null) {
      inbox.post(() -> inbox.add(Inputs.close("stopping")));
    } else {
      cell.post(() -> suspend(RoomPhase.HALTED));
    }
    return stopped;
  }

  /** For a node that has lost its lease. A recorded match is left to its next owner. */
  public CompletionStage<Stop> evict() {
    if (recorder == null) {
      inbox.post(() -> inbox.add(Inputs.close("lost")));
    } else {
      cell.post(this::abandon);
    }
    return stopped;
  }

  /** A closed match's report may be out of this node's reach now, and its next owner repeats it. */
  private void abandon() {
    if (match.isClosed()) {
      phase = phase.steps ? RoomPhase.LEFT : phase;
      cell.exit();
    } else {
      suspend(RoomPhase.LEFT);
    }
  }

  /**
   * Suspends the match for another node. It first takes nobody new, then awaits {@code holdInputs},
   * and then plays all the inputs that it has.
   */
  public CompletionStage<Stop> handOver(Supplier<CompletionStage<?>> holdInputs) {
    cell.post(
        () -> {
          if (phase == RoomPhase.PLAYING) {
            phase = RoomPhase.LEAVING;
            cell.adopt(holdInputs.get())
                .thenRun(
                    () -> {
                      if (phase == RoomPhase.LEAVING) {
                        phase = RoomPhase.DRAINING;
                        scheduler.onWork();
                      }
                    });
          }
        });
    return stopped;
  }

  private void suspend(RoomPhase next) {
    if (match.isClosed() || !phase.steps) {
      return;
    }
    // Without this empty step, each stop would set a waiting room's timers back to its last input.
    long time = Math.min(scheduler.matchTime(), match.nextDeadline() - 1);
    if (!kind().ticks() && time > match.nanos()) {
      record(RoomInbox.Batch.EMPTY, match.step(time, List.of()));
    }
    phase = next;
    inbox.shut(next.isLeaving ? Failures.moving() : Failures.stopping());
    requireNonNull(recorder).flush(cell::exit);
  }

  /** The room's last output has left. */
  void onClosed(Output.Closed closed) {
    if (closed.reason().equals("tick_failed")) {
      LOG.error("Room {} of {} is closed, since its tick keeps throwing", id, opening.getKind());
    }
    opened.complete(null);
    halt(RoomPhase.HALTED, Match.noRoom());
    finish(
        closing(closed.reason()).setOutcomeBytes(closed.outcome()).setIsOwnEnd(true),
        completedFuture(recorder != null));
  }

  @Override
  public void onStuck(List<StackTraceElement> stack, Runnable abort) {
    if (phase.steps) {
      pause.onStuck(stack, abort);
    }
  }

  /** Whether it would play, if nothing held it up. */
  boolean steps() {
    return phase.steps;
  }

  /**
   * Leaves the match to be restored from its record, or closes it if it has none. No step that the
   * journal hasn't accepted is kept. Safe on any thread, since the room's own may never come back.
   */
  synchronized void giveUp(StepWatcher.Outcome outcome) {
    if (!phase.steps) {
      return;
    }
    if (recorder == null || !opened.isDone()) {
      phase = RoomPhase.HALTED;
      cell.post(
          () -> {
            if (!opened.isCompletedExceptionally()) {
              closeAs(pause.closeReason().orElse("lost"), Failures.gone());
            }
          });
      return;
    }
    phase = RoomPhase.DROPPED;
    registry.handOver(this);
    lobby.onGone(this);
    inbox.refuseArrivals(Failures.paused());
    cell.post(cell::exit);
    recorder
        .queue
        .shut()
        .thenCompose(written -> watcher.close(outcome))
        .thenRun(() -> stopped.complete(Stop.SUSPENDED));
  }

  private final class JournalListener implements JournalWriteQueue.Listener {
    @Override
    public void onStalled(String cause) {
      if (phase.steps) {
        scheduler.pause();
        pause.onJournalStalled(cause);
      }
    }

    @Override
    public void onRecovered() {
      pause.end(false);
    }

    @Override
    public void onRefused(NotOwnerException refusal) {
      if (refusal.isLoss()) {
        LOG.error(
            "Room {} of {} is closed, since the journal has lost steps that its players have seen: {}",
            id,
            opening.getKind(),
            refusal.getMessage());
        closeAs(
            "record_failed",
            new TactusException(503, "record_failed", "The match can't be recorded."));
        return;
      }
      LOG.warn("Room {} of {} has been taken over by another node", id, opening.getKind());
      stop = Stop.TAKEN;
      phase = RoomPhase.LEFT;
      refuseWaiting(Failures.nodeLost());
      cell.exit();
    }
  }

  /** The game has no say in this, since its state is past what its players have been shown. */
  private void closeAs(String reason, TactusException why) {
    pause.end(true);
    members.close(
        reason,
        ByteString.EMPTY,
        () -> {
          halt(RoomPhase.HALTED, why);
          refuseWaiting(why);
        });
    finish(
        closing(reason),
        recorder == null ? completedFuture(false) : cell.adopt(recorder.queue.shut()));
  }

  private void refuseWaiting(TactusException why) {
    waiting.forEach(senders -> senders.forEach(sender -> sender.answer(null, why)));
  }

  private Closing.Builder closing(String reason) {
    return recorder == null ? ClosingFrames.of(match, opening, reason) : recorder.closing(reason);
  }

  private void finish(Closing.Builder closing, CompletionStage<Boolean> hasRecord) {
    exitAfter(finalizer.finish(kind(), cell, closing.build(), hasRecord));
  }

  private void exitAfter(CompletionStage<?> lastWork) {
    lastWork.whenComplete(
        (done, failure) -> {
          stop = failure == null || recorder == null ? Stop.FINISHED : Stop.SUSPENDED;
          cell.exit();
        });
  }

  private void halt(RoomPhase next, TactusException why) {
    phase = next;
    registry.remove(this);
    lobby.onGone(this);
    inbox.shut(why);
    opened.completeExceptionally(why);
  }

  @Override
  public void onStop() {
    if (phase == RoomPhase.DROPPED) {
      inbox.shut(Failures.paused());
      refuseWaiting(Failures.timeout());
      match.dispose();
      return;
    }
    if (recorder == null) {
      stop = Stop.FINISHED;
      members.close("stopping", ByteString.EMPTY, () -> halt(RoomPhase.HALTED, Failures.gone()));
    } else if (phase.isLeaving) {
      registry.handOver(this);
      halt(RoomPhase.LEFT, Failures.moving());
    } else {
      // The match goes on at the next start, so its players keep their seats and hear nothing.
      inbox.shut(Failures.stopping());
      opened.completeExceptionally(Failures.stopping());
    }
    match.dispose();
    Stop how = stop;
    watcher
        .close(how == Stop.FINISHED ? StepWatcher.Outcome.SURVIVED : StepWatcher.Outcome.STOPPED)
        .thenRun(() -> stopped.complete(how));
  }
}
