package dev.tactus.core.room;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomClosed;
import dev.tactus.api.service.Service;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.Route;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.RawData;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The service that runs one match in real time. Its package-private methods are thread-safe. */
final class LiveRoom implements Service {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  private static final int INPUTS_PER_TICK = 10_000;

  final String id;
  final Kind kind;
  final Opening opening;
  final Lobby lobby;
  final ServiceCell cell;
  final Door door;
  final Route<RawData> route;

  /** Completes when the game's constructor has run. */
  final CompletableFuture<Void> opened = new CompletableFuture<>();

  private final RoomHost host;
  private final Match match;
  private final Release release;
  private final AtomicBoolean due = new AtomicBoolean();
  private final Message wake = this::wake;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /** The node's time at which match time was zero. */
  private long origin;

  private volatile long nextBeat;
  private long timer;
  private long timerAt = TimerQueue.NEVER;

  LiveRoom(RoomHost host, Lobby lobby, Opening opening, ServiceCell cell) {
    this.id = Long.toUnsignedString(opening.getGameId());
    this.kind = lobby.kind;
    this.opening = opening;
    this.lobby = lobby;
    this.cell = cell;
    this.host = host;
    this.door = new Door(host.conf.limits(), kind.ticks() ? () -> {} : this::ring);
    this.route = host.routes.door(cell, kind.name(), door::offer, this::hear);
    this.match = new Match(kind, opening, cell::explain);
    this.release = new Release(this, host);
  }

  Optional<String> code() {
    return Optional.of(opening.getCode()).filter(code -> !code.isEmpty());
  }

  /** The first turn. */
  void start() {
    host.directory.add(this);
    origin = host.clock.nanos();
    List<Output> outputs;
    try {
      outputs = match.open();
    } catch (Throwable failure) {
      TactusException why = cell.explain(failure);
      retire(why);
      opened.completeExceptionally(why);
      cell.exit();
      return;
    }
    if (kind.ticks()) {
      cell.own(host.metronome.add(kind.rules().tickHertz(), this::beat));
    }
    release.release(0, outputs, List.of());
    opened.complete(null);
    awaitTimers();
  }

  private void beat(long next) {
    if (due.get()) {
      host.ticks.skipped().increment();
    } else {
      nextBeat = next;
      ring();
    }
  }

  private void ring() {
    if (!due.get() && due.compareAndSet(false, true)) {
      cell.post(wake);
    }
  }

  private void wake() {
    long deadline = nextBeat;
    due.set(false);
    if (match.isClosed()) {
      return;
    }
    long time = host.clock.nanos() - origin;
    Door.Batch batch = door.take(kind.ticks() ? INPUTS_PER_TICK : 1);
    if (kind.ticks() || !batch.inputs().isEmpty() || match.nextDeadline() <= time) {
      List<Output> outputs = match.step(time, batch.inputs());
      release.release(match.tick(), outputs, batch.senders());
    }
    if (kind.ticks()) {
      (host.clock.nanos() <= deadline ? host.ticks.onTime() : host.ticks.late()).increment();
    }
    awaitTimers();
  }

  private void awaitTimers() {
    if (kind.ticks()) {
      return;
    }
    if (!door.isEmpty()) {
      ring();
    } else if (match.nextDeadline() != timerAt) {
      cell.timers().cancel(timer);
      timerAt = match.nextDeadline();
      timer = timerAt == TimerQueue.NEVER ? 0 : cell.timers().at(origin + timerAt, this::ring);
    }
  }

  private void hear(ClientRequest<RawData> request) {
    Player player = request.player();
    release.attendance.check(player);
    door.admit(
        Inputs.say(player, request.action(), request.data(), request.key().orElse("")),
        Sender.of(request));
  }

  void submit(Input input, Sender sender) {
    door.offer(sender, () -> door.admit(input, sender));
  }

  void watch(Player player, Sender sender) {
    door.offer(sender, () -> release.watch(player, sender));
  }

  void leave(Player player, Sender sender) {
    door.offer(
        sender,
        () -> {
          if (release.audience.has(player, false)) {
            release.unseat(player, "");
            sender.hear(null, null);
          } else {
            door.admit(Inputs.leave(player, ""), sender);
          }
        });
  }

  void onPresenceChanged(Player player) {
    door.post(
        () -> {
          release.attendance.check(player);
          release.audience.sync(player);
        });
  }

  void onSessionEnded(Player player) {
    boolean keepsLonger =
        opening.getKeepSeatNanos() > host.conf.sessions().resumeWindow().toNanos();
    door.post(
        () -> {
          if (release.audience.has(player, false)) {
            release.unseat(player, "away");
          } else if (keepsLonger) {
            release.attendance.check(player);
          } else {
            door.add(Inputs.leave(player, "away"));
          }
        });
  }

  CompletableFuture<Void> closeForStop() {
    door.post(() -> door.add(Inputs.close("stopping")));
    return ended;
  }

  /** The room's last output has left. It lives on only until its kind's service has heard. */
  void onClosed(Output.Closed closed) {
    if (closed.reason().equals("tick_failed")) {
      LOG.error("Room {} of {} is closed, since its tick keeps throwing", id, kind.name());
    }
    retire(Match.noRoom());
    String service = kind.rules().reportTo();
    if (service == null) {
      cell.exit();
      return;
    }
    RoomClosed report =
        new RoomClosed(
            id,
            kind.name(),
            closed.reason(),
            closed.players(),
            kind.tree(opening.getOptionsBytes()),
            kind.tree(closed.outcome()));
    release
        .courier
        .call(service, RoomClosed.METHOD, kind.write(report), "closed")
        .whenComplete((answer, failure) -> cell.exit());
  }

  private void retire(TactusException why) {
    release.vacate();
    lobby.onGone(this);
    door.shut(why);
  }

  @Override
  public void onStop() {
    retire(Failures.gone());
    release.audience.tellClosed("stopping", ByteString.EMPTY);
    opened.completeExceptionally(Failures.gone());
    ended.complete(null);
  }
}
