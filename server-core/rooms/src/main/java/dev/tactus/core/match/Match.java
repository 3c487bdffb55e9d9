package dev.tactus.core.match;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.Room;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.OutOfMemory;
import dev.tactus.core.timer.Cadence;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.BadValueException;
import dev.tactus.core.value.RecordFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.SubstituteLogger;

/** One match. A step runs its inputs, its due timers and the tick, then captures the state. */
public final class Match {
  public static final int SEED_BYTES = 32;

  private static final int FAILED_TICKS_TO_CLOSE = 10;

  private record Ending(String reason, ByteString outcome) {}

  final String id;
  final Outbox outbox = new Outbox(new MatchEnvironment(this));
  final SubstituteLogger log = new SubstituteLogger("room", null, true);
  final SeatTable table;
  final Seating seating;
  final Handlers handlers;
  public final PlayerInputs inputs;
  final Views views;
  final RoomCalls calls;
  final DepartureLog departures;
  final MatchTimers timers;
  final MatchRandom random;
  final Map<Player, String> kicks = new LinkedHashMap<>();

  @Nullable SavedState<?> saved;
  String recordName = "";

  private final Kind kind;
  final Opening opening;
  private final MatchContext context;
  Function<Throwable, TactusException> explain = exceptOutOfMemory(Failures::explainQuietly);
  private final List<Output> answers = new ArrayList<>();
  Room game = new Room() {};
  private @Nullable Ending ending;
  boolean closing;
  private boolean closed;
  private long tick;
  private long nanos;
  private int failedTicks;
  private boolean viewsAreCurrent;
  private boolean isLive;
  private String timeout = "";

  public Match(Kind kind, Opening opening) {
    this.id = Long.toUnsignedString(opening.getGameId());
    this.kind = kind;
    this.opening = opening;

    this.table = new SeatTable(kind.rules(), kind.format(), opening.getKeepSeatNanos());
    this.seating = new Seating(this);
    this.handlers = new Handlers(kind);
    this.inputs = new PlayerInputs(kind, table);
    this.views = new Views(kind.values(), outbox, this::tick);
    this.calls = new RoomCalls(id, kind, outbox, handlers);
    this.departures = new DepartureLog(calls);
    this.timers = new MatchTimers(outbox, handlers, this::nanos);
    this.random = new MatchRandom(opening.getSeed());
    this.context = new MatchContext(this, kind);
  }

  /** Enables the game's log and the reporting of its exceptions. Both are off during a replay. */
  public void goLive(Function<Throwable, TactusException> live) {
    isLive = true;
    explain = exceptOutOfMemory(live);
    log.setDelegate(LoggerFactory.getLogger(kind.plugin().id()));
  }

  /** A replay would not run out of memory at the same place, so that ends the step unfinished. */
  private static Function<Throwable, TactusException> exceptOutOfMemory(
      Function<Throwable, TactusException> explain) {
    return failure -> {
      OutOfMemory.rethrow(failure);
      return explain.apply(failure);
    };
  }

  public static TactusException noSeat() {
    return new TactusException(403, "no_seat", "You have no seat in that room.");
  }

  public static TactusException noRoom() {
    return new TactusException(404, "no_room", "There is no such room.");
  }

  /** Step 0: runs the game's constructor, and throws what that throws. */
  public List<Output> open() {
    return outbox.during(this::construct);
  }

  private List<Output> construct() {
    game =
        requireNonNull(
            kind.create(context, opening.getOptionsBytes()), "the factory returned null");
    timers.onConstructed();
    settle();
    return seal(true);
  }

  /** Runs the next step. {@code time} is its match time, unless the room ticks. */
  public List<Output> step(long time, List<Input> batch) {
    return outbox.during(() -> advance(time, batch));
  }

  private List<Output> advance(long time, List<Input> batch) {
    departures.onStepBegins();
    tick++;
    nanos = kind.ticks() ? Cadence.timeOf(tick, kind.rules().tickHertz()) : time;
    for (int i = 0; i < batch.size(); i++) {
      try {
        take(i, batch.get(i));
      } catch (Throwable failure) {
        answers.add(new Output.Answer(i, null, explain.apply(failure)));
      }
      settle();
      departures.afterInput(i, batch.get(i));
    }
    runTimers();
    return seal(closing || !kind.ticks() || run(this::runTick));
  }

  /** A value that a call or the store refuses ends its tick, but doesn't count against the room. */
  private void runTick() {
    try {
      game.onTick();
    } catch (BadValueException refused) {
      report(refused);
    }
  }

  void report(Throwable failure) {
    TactusException unused = explain.apply(failure);
  }

  private void take(int number, Input input) {
    Seat seat = table.seats.get(input.getPlayer());
    switch (input.getWhatCase()) {
      case SAY -> say(number, seat, input.getSay());
      case NUMBERED -> inputs.apply(closing ? null : seat, input.getNumbered());
      case JOIN -> seating.join(number, new Player(input.getPlayer()), input.getJoin());
      case LEAVE -> seating.leave(seat, input.getLeave().getReason());
      case CONNECTED -> seating.setConnected(seat, input.getConnected());
      case ROUND_TRIP_MILLIS -> {
        if (seat != null) {
          seat.roundTripMillis = input.getRoundTripMillis();
        }
      }
      case RESERVE -> {
        requireOpen();
        table.reserve(new Player(input.getPlayer()), input.getReserve(), nanos);
      }
      case LETTER -> {
        requireOpen();
        handlers.onMessage(input.getLetter());
      }
      case RESULT -> calls.onResult(input.getResult());
      case CLOSE -> {
        departures.awaitAllCalls();
        end(input.getClose(), ByteString.EMPTY);
      }
      case RECOVERED -> {
        table.players().forEach(player -> seating.setConnected(seating.seatOf(player), false));
        table.extend(nanos + input.getRecovered());
      }
      case WHAT_NOT_SET -> throw new IllegalArgumentException("an input of an unknown kind");
    }
  }

  void requireOpen() {
    if (closing) {
      throw noRoom();
    }
  }

  private void say(int number, @Nullable Seat seat, Input.Say say) {
    if (seat == null) {
      throw noSeat();
    }
    Output.Answer answer = seat.answers.answer(say, kind.format(), () -> handle(seat.player, say));
    if (answer.data() != null || answer.failure() != null) {
      answers.add(new Output.Answer(number, answer.data(), answer.failure()));
    }
  }

  private Output.Answer handle(Player player, Input.Say say) {
    requireOpen();
    try {
      return new Output.Answer(0, handlers.answer(player, say), null);
    } catch (Throwable failure) {
      return new Output.Answer(0, null, explain.apply(failure));
    }
  }

  private void runTimers() {
    for (Seat seat : closing ? List.<Seat>of() : table.expire(nanos)) {
      run(() -> seating.unseat(seat, "away"));
    }
    while (!closing && timers.nextDeadline() <= nanos) {
      run(timers.takeDue());
    }
    if (table.emptyUntil <= nanos) {
      end("empty", ByteString.EMPTY);
      settle();
    }
  }

  void end(String reason, ByteString outcome) {
    if (ending == null) {
      ending = new Ending(reason, outcome);
    }
  }

  /** Only a live match judges its own speed. A replay times out where the record says so. */
  boolean timeOut(String reason) {
    if (isLive) {
      timeout = reason;
    }
    return !timeout.isEmpty();
  }

  /** Why the match has timed out; empty if it hasn't. */
  public String timeout() {
    return timeout;
  }

  /** Has the next step of a replay time out, however fast it runs. */
  public void expectTimeout(String reason) {
    timeout = reason;
  }

  /** Runs one of the game's callbacks, and returns false if it threw. */
  boolean run(Runnable callback) {
    boolean returned = attempt(callback);
    settle();
    return returned;
  }

  boolean attempt(Runnable callback) {
    try {
      callback.run();
      return true;
    } catch (Throwable failure) {
      report(failure);
      return false;
    }
  }

  /** Applies the kicks and the close that the last callback asked for. */
  private void settle() {
    while (!kicks.isEmpty()) {
      Player kicked = kicks.keySet().iterator().next();
      seating.unseat(table.seats.get(kicked.id()), requireNonNull(kicks.remove(kicked)));
    }
    Ending end = ending;
    if (end != null && !closing) {
      closing = true;
      departures.awaitAllCalls();
      table.changed = true;
      run(() -> game.onClose(end.reason()));
    }
  }

  private List<Output> seal(boolean tickReturned) {
    boolean syncs = !kind.ticks() || table.changed || tick % kind.rules().syncEvery() == 0;
    boolean captured = !syncs || run(() -> views.capture(table.players(), this::report));
    viewsAreCurrent = syncs && captured;
    if (viewsAreCurrent) {
      inputs.showProgress(outbox);
    }
    if (!tickReturned || !captured) {
      failedTicks++;
    } else if (syncs) {
      failedTicks = 0;
    }
    if (failedTicks == FAILED_TICKS_TO_CLOSE || !timeout.isEmpty()) {
      end(timeout.isEmpty() ? "tick_failed" : timeout, ByteString.EMPTY);
      settle();
    }
    if (table.changed) {
      table.changed = false;
      outbox.insert(0, table.occupancy(closing));
    }
    answers.forEach(outbox::add);
    answers.clear();
    if (ending != null && calls.isIdle()) {
      outbox.add(new Output.Closed(ending.reason(), ending.outcome(), everyone()));
      closed = true;
    }
    return outbox.seal();
  }

  /** How often the game wants a snapshot, if it offers them. */
  public Optional<Duration> snapshotInterval() {
    return Optional.ofNullable(saved).map(SavedState::every);
  }

  /** A restore captures the views again, so the last step must have captured them too. */
  public boolean canSnapshot() {
    return saved != null
        && viewsAreCurrent
        && ending == null
        && timers.canSave()
        && calls.canSave();
  }

  /** Whether the last step has left the views as they were, in a room that syncs less often. */
  public boolean isBetweenSyncs() {
    return !viewsAreCurrent && kind.ticks() && tick % kind.rules().syncEvery() != 0;
  }

  /** Throws what the game throws. */
  public Snapshot snapshot() {
    Snapshot.Builder snapshot = snapshotWithoutGame();
    betweenSteps(() -> requireNonNull(saved).save(snapshot));
    return snapshot.build();
  }

  private Snapshot.Builder snapshotWithoutGame() {
    Snapshot.Builder snapshot =
        Snapshot.newBuilder()
            .setTick(tick)
            .setNanos(nanos)
            .setRandomWords(random.drawn)
            .setFailedTicks(failedTicks)
            .setHasFailingView(views.isAnyFailing())
            .setRecordName(recordName);
    table.save(snapshot);
    timers.save(snapshot);
    calls.save(snapshot);
    if (views.history != null) {
      views.history.save(snapshot);
    }
    return snapshot;
  }

  /** A snapshot for another build. {@code next} is a newly opened match of that build. */
  public Snapshot snapshotFor(Match next) {
    Snapshot.Builder snapshot = snapshotWithoutGame();
    betweenSteps(() -> requireNonNull(saved).saveFor(next.kind, snapshot));
    return snapshot.clearTimers().addAllTimers(timers.savedFor(next.timers)).build();
  }

  /** Call instead of {@link #open}. Throws what the game throws. */
  public void restore(Snapshot snapshot, boolean isOfOtherBuild) {
    open();
    tick = snapshot.getTick();
    nanos = snapshot.getNanos();
    random.drawn = snapshot.getRandomWords();
    failedTicks = snapshot.getFailedTicks();
    recordName = snapshot.getRecordName();
    table.restore(snapshot);
    timers.restore(snapshot);
    calls.restore(snapshot);
    if (views.history != null) {
      views.history.restore(snapshot);
    }
    context.store.forgetUpdates();
    betweenSteps(
        () -> {
          requireNonNull(saved, "the room offers no snapshots")
              .restore(snapshot.getGame(), isOfOtherBuild);
          views.capture(
              table.players(),
              failure -> {
                if (!snapshot.getHasFailingView()) {
                  throw new IllegalStateException("a view of the restored state fails", failure);
                }
              });
        });
  }

  /** Runs code of the game's that a replay may skip, and takes back the chance that it draws. */
  private void betweenSteps(Runnable callback) {
    long drawn = random.drawn;
    try {
      outbox.withoutOutputs(callback);
    } finally {
      if (kind.format() != RecordFormat.V1) {
        random.drawn = drawn;
      }
    }
  }

  /** After a restore, a field of the game's that the snapshot has not given back. */
  public Optional<String> lostField(Snapshot snapshot) {
    List<String> lost = new ArrayList<>();
    betweenSteps(() -> requireNonNull(saved).lostField(snapshot).ifPresent(lost::add));
    return lost.stream().findFirst();
  }

  /** A checksum of the views as they were last captured. */
  public int viewsDigest() {
    return views.current().stream().mapToInt(view -> Digest.of(List.of(view))).sum();
  }

  public Kind kind() {
    return kind;
  }

  /** The players who have a seat. */
  public List<Player> players() {
    return table.players();
  }

  /** The players who are connected, or who dropped at this match time or later. */
  public List<Player> connectedSince(long time) {
    return table.connectedSince(time);
  }

  /** The players who lost their seats while they were away. */
  public List<Player> absent() {
    return List.copyOf(table.absent);
  }

  public Departures lastDepartures() {
    return departures.ofLastStep();
  }

  /**
   * Whether a call of one of these chains is open. What a result's handler calls joins its chain.
   */
  public boolean awaitsAny(Set<Long> chains) {
    return calls.awaitsAny(chains);
  }

  /** Whether each seat has a view of its own, so that the shared view is only for spectators. */
  public boolean hasOwnViews() {
    return views.own != null;
  }

  /** Null if the game has set none. */
  public @Nullable Budget budget() {
    return views.budget;
  }

  /** The players who have ever had a seat. */
  public List<Player> everyone() {
    return List.copyOf(table.everyone);
  }

  /** Outputs that describe the current state, for a room that lacks the earlier ones. */
  public List<Output> standing() {
    List<Output> outputs = new ArrayList<>(List.of(table.occupancy(closing)));
    outputs.addAll(views.current());
    outputs.addAll(inputs.shown());
    outputs.addAll(calls.outstanding());
    if (closed && ending != null) {
      outputs.add(new Output.Closed(ending.reason(), ending.outcome(), everyone()));
    }
    return outputs;
  }

  /** What the game has named its record; empty if nothing. */
  public String recordName() {
    return recordName;
  }

  /** The number of the last step. */
  public long tick() {
    return tick;
  }

  /** The match time of the last step. */
  public long nanos() {
    return nanos;
  }

  /** When a room that doesn't tick needs its next step, even with no input. */
  public long nextDeadline() {
    return closing ? TimerQueue.NEVER : Math.min(timers.nextDeadline(), table.nextDeadline());
  }

  /** How long until each timer that is now set has fired. */
  public Duration timeToLastTimer() {
    return Duration.ofNanos(Math.max(0, timers.lastDeadline() - nanos));
  }

  /** Lets a game that holds something, such as a native VM, free it. No step may follow. */
  public void dispose() {
    if (game instanceof AutoCloseable holder) {
      game = new Room() {};
      try {
        holder.close();
      } catch (Throwable failure) {
        report(failure);
      }
    }
  }

  /** Whether its last step has run. */
  public boolean isClosed() {
    return closed;
  }
}
