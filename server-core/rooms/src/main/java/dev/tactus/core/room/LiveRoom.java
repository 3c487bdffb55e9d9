package dev.tactus.core.room;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.recording.StepRecorder;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.StuckListener;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.NumberedInputs;
import dev.tactus.core.session.RoomInfo;
import dev.tactus.core.session.Route;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.state.Viewers;
import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.RawData;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The service that runs one match in real time, as the rest of the node sees it. A {@link
 * RoomStepper} plays the match, and a {@link RoomLifecycle} ends it. The public methods are safe on
 * any thread.
 */
public final class LiveRoom implements Service, Joinable, StuckListener {
  /** {@code recorded} is the size of the match's record so far. */
  record Origin(
      RoomListing lobby,
      Kind kind,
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

  /** A match's time, and its last recorded step then. */
  public record ClockReading(long tick, long nanos) {}

  public final Opening opening;
  public final ServiceCell cell;
  final RoomPause pause;
  final RoomLifecycle lifecycle;
  final RoomStepper stepper;

  private final RoomInfo info;
  private final long epoch;
  private final RouteTable routes;
  private final RoomInbox inbox;
  private final RoomMembers members;

  // These three change if the match goes on in another build.
  private volatile RoomListing lobby;
  private volatile Kind kind;
  private volatile Route<RawData> route;

  LiveRoom(Origin origin, ServiceCell cell, RoomLauncher node) {
    this.opening = origin.opening();
    this.info = Joinable.infoOf(opening);
    this.epoch = origin.epoch();
    this.lobby = origin.lobby();
    this.kind = origin.kind();
    this.cell = cell;
    this.routes = node.routes();
    this.pause =
        new RoomPause(
            this,
            node.registry().paused,
            node.suspensions(),
            node.conf().sessions().resumeWindow());
    this.lifecycle = new RoomLifecycle(this, origin.watcher(), node);
    this.stepper = new RoomStepper(this, lifecycle, origin, node);
    this.inbox = stepper.inbox;
    this.members = stepper.members;
    this.route = routes.intoRoom(opening.getKind(), cell, this::offer, this::onMessage);
  }

  @Override
  public RoomInfo info() {
    return info;
  }

  @Override
  public long epoch() {
    return epoch;
  }

  @Override
  public boolean isLeaving() {
    return lifecycle.phase().isLeaving;
  }

  public Kind kind() {
    return kind;
  }

  public RoomListing lobby() {
    return lobby;
  }

  public Optional<String> code() {
    return Optional.of(opening.getCode()).filter(code -> !code.isEmpty());
  }

  public boolean isRecorded() {
    return stepper.recorder != null;
  }

  public boolean isPaused() {
    return pause.isOn();
  }

  /** Whether it is paused because the journal doesn't take its steps. */
  public boolean awaitsJournal() {
    StepRecorder recorder = stepper.recorder;
    return recorder != null && recorder.queue.isStalled();
  }

  Route<RawData> route() {
    return route;
  }

  /** Call on its turn, as also most methods of the viewers. */
  public long tick() {
    return stepper.match().tick();
  }

  /** Empty unless the room is recorded and doesn't tick. */
  public Optional<ClockReading> readClock() {
    return stepper.readClock();
  }

  public Viewers viewers() {
    return stepper.viewers;
  }

  /** Completes when the game's constructor has run, and that step is recorded. */
  public CompletionStage<Void> whenOpen() {
    return lifecycle.opened;
  }

  public CompletionStage<Stop> whenStopped() {
    return lifecycle.stopped;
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
    InputSender sender = InputSender.of(request);
    inbox.admit(
        Inputs.say(player, request.action(), request.data(), request.key().orElse("")),
        request.isAwaited() ? afterState(player, sender) : sender);
  }

  /** A reply comes after the state of its step, which a datagram may not have brought. */
  private InputSender afterState(Player player, InputSender sender) {
    return new InputSender() {
      @Override
      public void answer(@Nullable Encoded data, @Nullable TactusException failure) {
        if (cell.isOwnTurn()) {
          viewers().confirmStates(List.of(player));
        }
        sender.answer(data, failure);
      }

      @Override
      public boolean awaitsReply() {
        return true;
      }
    };
  }

  void onInputs(Player player, NumberedInputs run) {
    postIfPlaying(() -> stepper.inputs.add(player, run, stepper.match()));
  }

  void onAcknowledged(Player player, long version) {
    postIfPlaying(() -> viewers().acknowledge(player, version));
  }

  private void postIfPlaying(Message message) {
    if (!pause.isOn() && !isLeaving()) {
      inbox.postOrDrop(message);
    }
  }

  /** {@code onApplied} runs on the room's turn, before the pushes that follow the input. */
  public CompletableFuture<Void> submit(Input input, Runnable onApplied) {
    return inbox.offer(onApplied, sender -> inbox.admit(input, sender));
  }

  public CompletableFuture<Void> spectate(Player player, Runnable onAdded) {
    return inbox.offer(onAdded, sender -> members.addSpectator(player, false, sender));
  }

  /** Takes back a spectator who was watching before the room moved here. */
  public CompletableFuture<Void> spectateAgain(Player player) {
    return inbox.offer(() -> {}, sender -> members.addSpectator(player, true, sender));
  }

  public CompletableFuture<Void> leave(Player player, Runnable onLeft) {
    return inbox.offer(onLeft, sender -> members.leave(player, sender));
  }

  @Override
  public void onPresenceChanged(Player player) {
    if (stepper.hold.isOn()) {
      // The inbox of a held room may not be read for a while.
      cell.post(
          () -> {
            viewers().sync(player);
            stepper.hold.onPresenceChanged(player);
          });
    }
    inbox.post(
        () -> {
          members.checkConnection(player);
          viewers().sync(player);
        });
  }

  @Override
  public void onSessionEnded(Player player) {
    members.onSessionEnded(player);
  }

  @Override
  public void resendState(Player player) {
    cell.post(() -> viewers().resend(player));
  }

  /** Has the match go on in the build of that lobby, as soon as it can give a snapshot. */
  public void switchTo(RoomListing newer) {
    cell.post(() -> stepper.switchTo(newer));
  }

  /** The match has gone on in the build of that lobby. */
  void passTo(RoomListing next, Output.Occupancy occupancy) {
    RoomListing old = lobby;
    next.onAdopted(this);
    next.onOccupancy(this, occupancy);
    lobby = next;
    kind = next.kind();
    old.onGone(this);
    cell.passTo(kind().plugin());
    route = routes.intoRoom(opening.getKind(), cell, this::offer, this::onMessage);
  }

  /** For a node that has lost its lease. A recorded match is left to its next owner. */
  public CompletionStage<Stop> evict() {
    return lifecycle.evict();
  }

  /**
   * Suspends the match for another node. It first takes nobody new, then awaits {@code holdInputs},
   * and then plays all the inputs that it has.
   */
  public CompletionStage<Stop> handOver(Supplier<CompletionStage<?>> holdInputs) {
    return lifecycle.handOver(holdInputs);
  }

  @Override
  public void onStuck(List<StackTraceElement> stack, Runnable abort) {
    if (lifecycle.phase().steps) {
      pause.onStuck(stack, abort);
    }
  }

  @Override
  public void onStop() {
    lifecycle.onStop();
  }
}
