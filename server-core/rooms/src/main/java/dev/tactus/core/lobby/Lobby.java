package dev.tactus.core.lobby;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.Rooms;
import dev.tactus.api.service.Service;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.lobby.AdmissionCheck.Pass;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.replay.MatchRestorer;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.Resumption;
import dev.tactus.core.room.RoomKeys;
import dev.tactus.core.room.RoomListing;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.core.service.MessageKey;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.value.RawData;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One kind's service: it makes the kind's rooms, and leads players into them. */
public final class Lobby implements Service, RoomListing {
  /** The most rooms that a list has. */
  public static final int LISTED = 200;

  private static final int JOIN_ATTEMPTS = 8;

  /**
   * A client who wants in.
   *
   * @param welcome runs on the room's turn, before its first push
   */
  record Joiner(
      Player player, @Nullable MessageKey key, RawData join, Consumer<LiveRoom> welcome) {}

  public final ServiceCell cell;

  private final Kind kind;
  private final AdmissionCheck admission;
  private final RoomOpener opener;
  private final RoomRegistry registry;
  private final Lobbies lobbies;
  private final VacancyListener vacancies;
  private final RoomIndex index = new RoomIndex(this::onIndexChanged);

  /** A player's creations run in turn, or two that are alike would share one ticket. */
  private final KeyedQueue<Player> creations = new KeyedQueue<>();

  /**
   * So do their joins of one room, or one could get the seat and the other a credit for its fee.
   */
  private final KeyedQueue<String> joins = new KeyedQueue<>();

  /** While a player is placed, a report without their arrival would have them counted twice. */
  private boolean isPlacing;

  Lobby(AdmissionCheck admission, RoomOpener opener, Lobbies lobbies, VacancyListener vacancies) {
    this.kind = admission.kind();
    this.cell = admission.cell();
    this.admission = admission;
    this.opener = opener;
    this.registry = opener.registry();
    this.lobbies = lobbies;
    this.vacancies = vacancies;
  }

  /** Runs {@code work} on this lobby's turn. Safe on any thread, as are the next six. */
  public <T> CompletionStage<T> ask(Supplier<CompletionStage<T>> work) {
    return ServiceTask.send(cell, cell.services().callTimeout(), work);
  }

  /** As {@link #ask}, for the node's own work, which has no deadline. */
  public <T> CompletionStage<T> run(Supplier<CompletionStage<T>> work) {
    return ServiceTask.send(cell, Durations.FOREVER, work);
  }

  @Override
  public Kind kind() {
    return kind;
  }

  boolean isCurrent() {
    return kind.plugin().phase() == PluginScope.Phase.SERVING;
  }

  @Override
  public void onAdopted(LiveRoom room) {
    cell.post(() -> index.add(room, admission.terms(room.opening.getOptionsBytes())));
  }

  @Override
  public void onOccupancy(LiveRoom room, Output.Occupancy occupancy) {
    cell.post(() -> index.update(room, occupancy));
  }

  @Override
  public void onGone(LiveRoom room) {
    cell.post(() -> index.remove(room));
  }

  public List<Rooms.Listing> list() {
    return index.list(kind);
  }

  /** The part of these options that "join or create" compares. */
  public ByteString termsOf(RawData options) {
    return admission.terms(admission.options(options));
  }

  /**
   * Whether "join or create" would lead the player back to a seat of theirs. Safe on any thread.
   */
  public CompletionStage<Boolean> holds(Player player, RawData options) {
    return ask(() -> completedFuture(holding(player, termsOf(options)).isPresent()));
  }

  /** Whether "join or create" would find a room that was opened so. Safe on any thread. */
  CompletionStage<Boolean> matches(Opening opening, RawData options) {
    if (!opening.getKind().equals(kind.name()) || !opening.getCode().isEmpty()) {
      return completedFuture(false);
    }
    RawData own = RawData.ofJson(opening.getOptions());
    return ask(() -> completedFuture(termsOf(own).equals(termsOf(options))))
        .exceptionally(Lobby::noIfRefused);
  }

  /**
   * Options that a kind can't read match none of its rooms. Any other failure leaves the question
   * open.
   */
  public static boolean noIfRefused(Throwable failure) {
    TactusException why = Failures.explainQuietly(failure);
    if (why.code() > 500) {
      throw why;
    }
    return false;
  }

  /** Runs the kind's admission alone, and gives the seat's data. */
  public CompletionStage<ByteString> admit(
      @Nullable MessageKey key, RawData options, Player player, RawData join, boolean isSpectator) {
    return admission
        .admit(key, "service", admission.options(options), player, join, isSpectator)
        .thenCompose(
            pass ->
                (isSpectator
                        ? admission.use(pass, "playback", () -> completedFuture(null))
                        : admission.assignToReservation(pass))
                    .thenApply(done -> pass.seat()));
  }

  /** A service has reserved a seat, for which the player may have paid. Safe on any thread. */
  public CompletionStage<?> onReserved(Player player) {
    return admission.spendAssigned(player, admission.reservation());
  }

  private void onIndexChanged(ByteString terms) {
    if (!isPlacing) {
      tellVacancies(terms, null);
    }
  }

  private void tellVacancies(ByteString terms, @Nullable Player arrived) {
    if (!vacancies.equals(VacancyListener.NONE) && isCurrent()) {
      vacancies.onVacancies(kind.name(), terms, index.vacancies(terms), arrived);
    }
  }

  /**
   * The room with this key, which may be on another node; or else a new one. An empty key finds
   * none.
   */
  public CompletionStage<RoomKeys.Named> getOrCreate(
      String key, RawData options, boolean isPrivate) {
    return findOrOpen(key, () -> admission.options(options), isPrivate)
        .thenCompose(
            named ->
                localRoom(named)
                    .map(LiveRoom::whenOpen)
                    .orElse(completedFuture(null))
                    .thenApply(open -> named));
  }

  private CompletionStage<RoomKeys.Named> findOrOpen(
      String key, Supplier<ByteString> options, boolean isPrivate) {
    Optional<LiveRoom> known = registry.withKey(kind.name(), key);
    if (known.isPresent()) {
      return completedFuture(RoomKeys.Named.of(known.get().opening));
    }
    Opening opening = opener.openingOf(kind, options.get(), key, isPrivate);
    ByteString terms = admission.terms(opening.getOptionsBytes());
    RoomKeys.Named own = RoomKeys.Named.of(opening);
    return (key.isEmpty() ? completedFuture(own) : cell.adopt(opener.keys().claim(opening)))
        .thenApply(
            holder -> {
              if (holder.equals(own)) {
                open(opening, terms);
              }
              return holder;
            });
  }

  private Optional<LiveRoom> localRoom(RoomKeys.Named named) {
    return index.withId(named.id()).map(entry -> entry.room).or(() -> registry.find(named.id()));
  }

  private RoomIndex.Entry open(Opening opening, ByteString terms) {
    LiveRoom room;
    try {
      room = opener.launcher().open(this, opening);
    } catch (RuntimeException refused) {
      opener.keys().release(opening);
      throw refused;
    }
    if (!isCurrent()) {
      lobbies.successorOf(kind).ifPresent(room::switchTo);
    }
    return index.add(room, terms);
  }

  CompletionStage<Void> joinOrCreate(Joiner joiner, RawData given) {
    requireClientsMayCreate();
    ByteString options = admission.options(given);
    ByteString terms = admission.terms(options);
    Supplier<CompletionStage<Void>> asNewcomer =
        () ->
            admitToJoin(joiner, "any", options, false)
                .whenComplete(
                    (seat, refusal) -> {
                      if (refusal != null) {
                        tellVacancies(terms, joiner.player());
                      }
                    })
                .thenCompose(seat -> place(joiner, seat, options, terms, 1));
    return holding(joiner.player(), terms)
        .map(held -> reenter(held, joiner, asNewcomer))
        .orElseGet(asNewcomer);
  }

  /** The seat or the room may be gone by the step that takes this join. */
  private CompletionStage<Void> reenter(
      RoomIndex.Entry entry, Joiner joiner, Supplier<CompletionStage<Void>> asNewcomer) {
    if (entry.room.isPaused()) {
      throw Failures.paused();
    }
    return enter(entry, joiner, Input.Join.Pass.EXPECTED, Pass.NONE)
        .exceptionallyCompose(Stages.onRefusal(asNewcomer, "reservation_over", "no_room"));
  }

  private Optional<RoomIndex.Entry> holding(Player player, ByteString terms) {
    return index.holding(
        player,
        registry.roomsOf(player).stream().filter(room -> !lobbies.isOverdue(room)).toList(),
        terms);
  }

  /** The index lags the rooms by up to a step, so a room may turn out full, locked or closed. */
  private CompletionStage<Void> place(
      Joiner joiner, Pass seat, ByteString options, ByteString terms, int attempt) {
    Optional<RoomIndex.Entry> found =
        attempt > JOIN_ATTEMPTS
            ? Optional.empty()
            : holding(joiner.player(), terms).or(() -> index.withSpace(terms));
    Supplier<CompletionStage<Void>> again = () -> place(joiner, seat, options, terms, attempt + 1);
    isPlacing = true;
    try {
      return found.isEmpty()
          ? enterAsFounder(open(opener.openingOf(kind, options, "", false), terms), joiner, seat)
          : enter(found.get(), joiner, Input.Join.Pass.ADMITTED, seat)
              .exceptionallyCompose(Stages.onRefusal(again, "room_full", "room_locked", "no_room"));
    } finally {
      isPlacing = false;
      tellVacancies(terms, joiner.player());
    }
  }

  /** A request that is sent again under its key finds the room that it made. */
  CompletionStage<Void> createAndJoin(Joiner joiner, RawData given, boolean isPrivate, String key) {
    requireClientsMayCreate();
    ByteString options = admission.options(given);
    Supplier<CompletionStage<Void>> creation =
        () ->
            underRoomLimit(
                    joiner.player(),
                    () ->
                        admission.admit(
                            joiner.key(), "new", options, joiner.player(), joiner.join(), false))
                .thenCompose(
                    seat ->
                        findOrOpen(roomKeyOf(seat, key), () -> options, isPrivate)
                            .thenApply(
                                named -> index.withId(named.id()).orElseThrow(Failures::moving))
                            .thenCompose(entry -> enterAsFounder(entry, joiner, seat)));
    return admission.mayCharge() ? creations.add(joiner.player(), creation) : creation.get();
  }

  /** One ticket makes one room, on whichever nodes it is used. */
  private static String roomKeyOf(Pass pass, String requestKey) {
    return pass.ticket() == null ? requestKey : "ticket:" + pass.ticket().key().value();
  }

  CompletionStage<Void> join(Joiner joiner, LiveRoom room, boolean hasCode, boolean spectate) {
    return admission.mayCharge()
        ? joins.add(
            joiner.player() + "/" + room.id(), () -> joinNow(joiner, room, hasCode, spectate))
        : joinNow(joiner, room, hasCode, spectate);
  }

  private CompletionStage<Void> joinNow(
      Joiner joiner, LiveRoom room, boolean hasCode, boolean spectate) {
    RoomIndex.Entry entry =
        index.withId(room.id()).orElseThrow(room.isLeaving() ? Failures::moving : Match::noRoom);
    return entry.expects(joiner.player()) && !spectate
        ? reenter(entry, joiner, () -> joinAsNewcomer(entry, joiner, hasCode, false))
        : joinAsNewcomer(entry, joiner, hasCode, spectate);
  }

  private CompletionStage<Void> joinAsNewcomer(
      RoomIndex.Entry entry, Joiner joiner, boolean hasCode, boolean spectate) {
    LiveRoom room = entry.room;
    if (room.code().isPresent() && !hasCode) {
      throw new TactusException(
          403, "room_private", "The room admits only its code or a reservation.");
    }
    if (spectate && kind.rules().maxSpectators() == 0) {
      throw new TactusException(403, "no_spectators", "Nobody may watch this kind of room.");
    }
    if (!spectate && admission.mayCharge()) {
      entry.requireSeatFor(joiner.player());
    }
    return admitToJoin(joiner, room.id(), room.opening.getOptionsBytes(), spectate)
        .thenCompose(seat -> enterOrCredit(entry, joiner, seat, spectate));
  }

  /** The room may have filled, locked or closed while the admission ran. */
  private CompletionStage<Void> enterOrCredit(
      RoomIndex.Entry entry, Joiner joiner, Pass seat, boolean spectate) {
    LiveRoom room = entry.room;
    CompletionStage<Void> entered =
        spectate
            ? cell.adopt(admission.use(seat, room.id(), () -> spectate(room, joiner)))
            : enter(entry, joiner, Input.Join.Pass.ADMITTED, seat);
    Supplier<CompletionStage<Void>> creditThenRefuse =
        () ->
            admission
                .credit(seat, room.id(), room.opening.getOptionsBytes(), joiner.join(), spectate)
                .thenCompose(credited -> entered);
    return entered.exceptionallyCompose(
        Stages.onRefusal(creditThenRefuse, "room_full", "room_locked", "no_room"));
  }

  private CompletionStage<Void> spectate(LiveRoom room, Joiner joiner) {
    Runnable welcome = () -> joiner.welcome().accept(room);
    return registry.expecting(
        joiner.player(), room, false, () -> room.spectate(joiner.player(), welcome));
  }

  private CompletionStage<Void> enterAsFounder(RoomIndex.Entry entry, Joiner joiner, Pass seat) {
    return enter(entry, joiner, Input.Join.Pass.FOUNDER, seat);
  }

  private void requireClientsMayCreate() {
    if (kind.rules().serverOnly()) {
      throw new TactusException(403, "server_only", "Only the server makes this kind of room.");
    }
  }

  private CompletionStage<Pass> admitToJoin(
      Joiner joiner, String target, ByteString options, boolean isSpectator) {
    return underRoomLimit(
        joiner.player(),
        () ->
            admission.admitToJoin(
                joiner.key(), target, options, joiner.player(), joiner.join(), isSpectator));
  }

  private CompletionStage<Pass> underRoomLimit(
      Player player, Supplier<CompletionStage<Pass>> admit) {
    requireUnderRoomLimit(player);
    return admit
        .get()
        .thenApply(
            seat -> {
              // Several of the player's joins may have been admitted at once.
              requireUnderRoomLimit(player);
              return seat;
            });
  }

  private void requireUnderRoomLimit(Player player) {
    int limit = opener.conf().limits().roomsPerPlayer();
    if (registry.placesOf(player).size() + index.arrivalsOf(player) >= limit) {
      throw new TactusException(409, "too_many_rooms", "You are in " + limit + " rooms already.");
    }
  }

  private CompletionStage<Void> enter(
      RoomIndex.Entry entry, Joiner joiner, Input.Join.Pass pass, Pass seat) {
    LiveRoom room = entry.room;
    Runnable letGo = index.hold(entry, joiner.player());
    Input join = Inputs.join(joiner.player(), pass, seat.seat());
    Supplier<CompletionStage<Void>> submit =
        () -> room.submit(join, () -> joiner.welcome().accept(room));
    return cell.adopt(
            admission.use(
                seat, room.id(), () -> registry.expecting(joiner.player(), room, true, submit)))
        .whenComplete((done, failure) -> letGo.run());
  }

  /** Has a match of this kind go on. */
  public LiveRoom resume(MatchRestorer.Restored restored, Resumption how) {
    ByteString terms = admission.terms(restored.opening().getOptionsBytes());
    // A crash may have come between a player's seat and the spending of their ticket.
    String id = Long.toUnsignedString(restored.opening().getGameId());
    restored.match().players().forEach(player -> admission.spendAssigned(player, id));
    return index.add(opener.launcher().resume(this, restored, how), terms).room;
  }
}
