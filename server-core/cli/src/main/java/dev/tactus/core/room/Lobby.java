package dev.tactus.core.room;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.Rooms;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.MatchRestorer;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.value.RawData;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One kind's service: it makes the kind's rooms, and leads players into them. */
final class Lobby implements Service {

  private static final int JOIN_ATTEMPTS = 8;

  /**
   * A client who wants in.
   *
   * @param welcome runs on the room's turn, before its first push
   */
  record Guest(Player player, RawData join, Consumer<LiveRoom> welcome) {}

  final Kind kind;
  final ServiceCell cell;
  final AdmissionCheck admission;
  private final RoomHost host;
  private final RoomIndex register = new RoomIndex();

  Lobby(RoomHost host, Kind kind, ServiceCell cell, ServiceContext context) {
    this.host = host;
    this.kind = kind;
    this.cell = cell;
    this.admission = new AdmissionCheck(kind, cell, context);
  }

  /** Runs {@code work} on this lobby's turn. Safe on any thread, as are the next three. */
  <T> CompletionStage<T> ask(Optional<String> key, Supplier<CompletionStage<T>> work) {
    return ServiceTask.send(host.services, cell, key, work);
  }

  /** As {@link #ask}, for the node's own work, which has no deadline. */
  <T> CompletionStage<T> run(Supplier<CompletionStage<T>> work) {
    CompletableFuture<Supplier<CompletionStage<T>>> turn = new CompletableFuture<>();
    CompletionStage<T> outcome = turn.thenCompose(Supplier::get);
    cell.post(() -> turn.complete(work));
    return outcome;
  }

  boolean isCurrent() {
    return kind.plugin().phase() == PluginScope.Phase.SERVING;
  }

  void onOccupancy(LiveRoom room, Output.Occupancy occupancy) {
    cell.post(() -> register.update(room, occupancy));
  }

  /** Lists a room that has come from an older build. */
  void takeIn(LiveRoom room, Output.Occupancy occupancy) {
    cell.post(
        () -> {
          register.add(room, admission.terms(room.opening.getOptionsBytes()));
          register.update(room, occupancy);
        });
  }

  void onGone(LiveRoom room) {
    cell.post(() -> register.remove(room));
  }

  List<Rooms.Listing> list() {
    return register.list(kind);
  }

  /** The free seats in public rooms that a newcomer with these options could take. */
  int vacancies(RawData options) {
    return register.vacancies(admission.terms(admission.options(options)));
  }

  /** Whether "join or create" would lead the player back to a seat of theirs. */
  boolean holds(Player player, RawData options) {
    return register
        .holding(
            player, host.directory.roomsOf(player), admission.terms(admission.options(options)))
        .isPresent();
  }

  /** The open room with this key, or else a new one. No room is found by an empty key. */
  CompletionStage<LiveRoom> getOrCreate(String key, RawData options, boolean isPrivate) {
    LiveRoom room =
        register
            .withKey(key)
            .map(line -> line.room)
            .or(
                () ->
                    host.directory
                        .withKey(kind.name(), key)
                        .filter(older -> !older.lobby.equals(this)))
            .orElseGet(() -> openFirst(key, options, isPrivate));
    return room.opened.thenApply(done -> room);
  }

  private LiveRoom openFirst(String key, RawData options, boolean isPrivate) {
    if (host.directory.stillReplaying && !key.isEmpty()) {
      throw new TactusException(
          503, "starting", "A match that is still replaying may have that key.");
    }
    return open(admission.options(options), key, isPrivate).room;
  }

  CompletionStage<Void> joinOrCreate(Guest guest, RawData given) {
    requireClientsMayCreate();
    ByteString options = admission.options(given);
    ByteString terms = admission.terms(options);
    Supplier<CompletionStage<Void>> asNewcomer =
        () ->
            admit(guest, options, false).thenCompose(seat -> place(guest, seat, options, terms, 1));
    return holding(guest, terms)
        .map(held -> reenter(held, guest, asNewcomer))
        .orElseGet(asNewcomer);
  }

  /** The seat or the room may be gone by the step that takes this join. */
  private CompletionStage<Void> reenter(
      RoomIndex.Line line, Guest guest, Supplier<CompletionStage<Void>> asNewcomer) {
    return enter(line, guest, Input.Join.Pass.EXPECTED, ByteString.EMPTY)
        .exceptionallyCompose(
            failure ->
                Failures.isOneOf(failure, "reservation_over", "no_room")
                    ? asNewcomer.get()
                    : failedFuture(failure));
  }

  private Optional<RoomIndex.Line> holding(Guest guest, ByteString terms) {
    return register.holding(guest.player(), host.directory.roomsOf(guest.player()), terms);
  }

  /** The register lags the rooms by up to a step, so a room may turn out full, locked or closed. */
  private CompletionStage<Void> place(
      Guest guest, ByteString seat, ByteString options, ByteString terms, int attempt) {
    Optional<RoomIndex.Line> found = holding(guest, terms).or(() -> register.withSpace(terms));
    if (found.isEmpty() || attempt > JOIN_ATTEMPTS) {
      return enter(open(options, "", false), guest, Input.Join.Pass.FOUNDER, seat);
    }
    return enter(found.get(), guest, Input.Join.Pass.ADMITTED, seat)
        .exceptionallyCompose(
            failure ->
                Failures.isOneOf(failure, "room_full", "room_locked", "no_room")
                    ? place(guest, seat, options, terms, attempt + 1)
                    : failedFuture(failure));
  }

  /** A request that is sent again under its key finds the room that it made. */
  CompletionStage<Void> createAndJoin(Guest guest, RawData given, boolean isPrivate, String key) {
    requireClientsMayCreate();
    ByteString options = admission.options(given);
    return admit(guest, options, false)
        .thenCompose(
            seat -> {
              RoomIndex.Line line =
                  register.withKey(key).orElseGet(() -> open(options, key, isPrivate));
              return enter(line, guest, Input.Join.Pass.FOUNDER, seat);
            });
  }

  CompletionStage<Void> join(Guest guest, LiveRoom room, boolean hasCode, boolean spectate) {
    RoomIndex.Line line = register.withId(room.id).orElseThrow(Match::noRoom);
    return line.expects(guest.player()) && !spectate
        ? reenter(line, guest, () -> joinAsNewcomer(line, guest, hasCode, false))
        : joinAsNewcomer(line, guest, hasCode, spectate);
  }

  private CompletionStage<Void> joinAsNewcomer(
      RoomIndex.Line line, Guest guest, boolean hasCode, boolean spectate) {
    LiveRoom room = line.room;
    if (room.code().isPresent() && !hasCode) {
      throw new TactusException(
          403, "room_private", "The room admits only its code or a reservation.");
    }
    if (spectate && kind.rules().maxSpectators() == 0) {
      throw new TactusException(403, "no_spectators", "Nobody may watch this kind of room.");
    }
    return admit(guest, room.opening.getOptionsBytes(), spectate)
        .thenCompose(
            seat ->
                spectate ? watch(room, guest) : enter(line, guest, Input.Join.Pass.ADMITTED, seat));
  }

  private void requireClientsMayCreate() {
    if (kind.rules().serverOnly()) {
      throw new TactusException(403, "server_only", "Only the server makes this kind of room.");
    }
  }

  private CompletionStage<ByteString> admit(Guest guest, ByteString options, boolean isSpectator) {
    requireUnderRoomLimit(guest.player());
    return admission
        .admit(options, guest.player(), guest.join(), isSpectator)
        .thenApply(
            seat -> {
              requireUnderRoomLimit(guest.player()); // Several may have been admitted at once.
              return seat;
            });
  }

  private void requireUnderRoomLimit(Player player) {
    int limit = host.conf.limits().roomsPerPlayer();
    if (host.directory.roomsOf(player).size() + register.arrivalsOf(player) >= limit) {
      throw new TactusException(409, "too_many_rooms", "You are in " + limit + " rooms already.");
    }
  }

  private CompletionStage<Void> enter(
      RoomIndex.Line line, Guest guest, Input.Join.Pass pass, ByteString seat) {
    Runnable letGo = register.claim(line, guest.player());
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    line.room.doorman.submit(
        Inputs.join(guest.player(), pass, seat),
        InputSender.of(outcome, () -> guest.welcome().accept(line.room)));
    return cell.adopt(outcome).whenComplete((done, failure) -> letGo.run());
  }

  private static CompletionStage<Void> watch(LiveRoom room, Guest guest) {
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    room.doorman.watch(guest.player(), InputSender.of(outcome, () -> guest.welcome().accept(room)));
    return outcome;
  }

  private RoomIndex.Line open(ByteString options, String key, boolean isPrivate) {
    if (host.directory.stopping) {
      throw Failures.stopping();
    }
    if (host.directory.draining) {
      throw new TactusException(503, "draining", "The server is making no new rooms for now.");
    }
    if (host.directory.all().size() >= host.conf.limits().rooms()) {
      throw new TactusException(503, "overloaded", "The server has no space for another room.");
    }
    ByteString terms = admission.terms(options);
    Duration keepSeat =
        requireNonNullElse(kind.rules().keepSeat(), host.conf.sessions().resumeWindow());
    long gameId = host.ids.next();
    boolean hasCode = isPrivate || kind.rules().isPrivate();
    Opening opening =
        Opening.newBuilder()
            .setVersion(MatchRecord.VERSION)
            .setGameId(gameId)
            .setKind(kind.name())
            .setSeed(ByteString.copyFrom(host.entropy.bytes(Match.SEED_BYTES)))
            .setOptionsBytes(options)
            .setKeepSeatNanos(Durations.nanos(keepSeat))
            .setCode(hasCode ? RoomCodes.make(gameId, host.entropy) : "")
            .setKey(key)
            .setBuild(kind.build())
            .setStartedMillis(host.clock.now().toEpochMilli())
            .setTickHertz(kind.rules().tickHertz())
            .build();
    return register.add(launch(opening, new Match(kind, opening), 0, 1, LiveRoom::start), terms);
  }

  /** Has a match of this kind go on. */
  CompletionStage<Void> resume(
      MatchRestorer.Restored restored, CrashLoopGuard.Mark mark, long epoch) {
    ByteString terms = admission.terms(restored.opening().getOptionsBytes());
    LiveRoom room =
        launch(
            restored.opening(),
            restored.match(),
            restored.position(),
            epoch,
            own -> own.resume(mark));
    register.add(room, terms);
    return room.opened;
  }

  private LiveRoom launch(
      Opening opening, Match match, long recorded, long epoch, Consumer<LiveRoom> firstTurn) {
    return host.services.launch(
        kind.plugin(),
        kind.name() + "#" + opening.getGameId(),
        own -> new LiveRoom(host, this, opening, match, recorded, epoch, own),
        firstTurn);
  }
}
