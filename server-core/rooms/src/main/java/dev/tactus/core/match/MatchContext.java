package dev.tactus.core.match;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.Timers;
import dev.tactus.api.room.CallResult;
import dev.tactus.api.store.Store;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.Scale;
import dev.tactus.core.store.TypedStore;
import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.RecordFormat;
import dev.tactus.spi.ScriptedRoomContext;
import dev.tactus.spi.record.Frame;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The API's view of a match. */
final class MatchContext implements ScriptedRoomContext {
  private static final int LABEL_BYTES = 1024;
  private static final int NOTE_BYTES = 1 << 20;
  private static final int RECORD_NAME_LENGTH = 1024;

  private final Match match;
  private final Kind kind;
  final TypedStore store;

  /** The constructor's handlers and views, in which a snapshot looks for state that it lacks. */
  final List<Object> callbacks = new ArrayList<>(0);

  MatchContext(Match match, Kind kind) {
    this.match = match;
    this.kind = kind;
    this.store = new TypedStore(match.calls, kind.values(), kind.plugin().id());
  }

  private Match self() {
    match.outbox.requireStep();
    return match;
  }

  /** A restore runs only the constructor, so anything that is registered later would be lost. */
  private Match registering(Object callback) {
    if (self().tick() > 0 && match.saved != null) {
      throw new IllegalStateException(
          "a room with snapshots registers its handlers and views in its constructor");
    }
    if (match.tick() == 0) {
      callbacks.add(callback);
    }
    return match;
  }

  @Override
  public String id() {
    return match.id;
  }

  @Override
  public int recordFormat() {
    return kind.format().version();
  }

  @Override
  public <T> void on(int action, Class<T> dataType, BiConsumer<Player, T> handler) {
    BiFunction<Player, T, @Nullable Object> silent =
        (player, data) -> {
          handler.accept(player, data);
          return null;
        };
    registering(handler).handlers.add(action, dataType, silent);
  }

  @Override
  public <T> void answer(int action, Class<T> dataType, BiFunction<Player, T, ?> handler) {
    registering(handler).handlers.add(action, dataType, handler);
  }

  @Override
  public <T> void onInput(Class<T> dataType, BiConsumer<Player, T> handler) {
    registering(handler).inputs.setHandler(dataType, handler);
    match.views.isRequired = true;
  }

  @Override
  public <T> void onMessage(String name, Class<T> dataType, Consumer<T> handler) {
    registering(handler).handlers.add(name, dataType, handler);
  }

  @Override
  public List<Player> players() {
    return self().table.players();
  }

  @Override
  public boolean isConnected(Player player) {
    Seat seat = self().table.seats.get(player.id());
    return seat != null && seat.isConnected();
  }

  @Override
  public <T> T seat(Player player, Class<T> type) {
    return kind.read(requireSeat(player).data, type);
  }

  private Seat requireSeat(Player player) {
    Seat seat = self().seating.seatOf(player);
    if (seat == null) {
      throw new IllegalArgumentException(player + " has no seat");
    }
    return seat;
  }

  @Override
  public Duration roundTrip(Player player) {
    Seat seat = self().seating.seatOf(player);
    return Duration.ofMillis(seat == null ? 0 : seat.roundTripMillis);
  }

  @Override
  public void send(Player player, int action, @Nullable Object data) {
    push(requireNonNull(player, "player"), action, data, false);
  }

  @Override
  public void broadcast(int action, @Nullable Object data, Player... except) {
    push(null, action, data, false, except);
  }

  @Override
  public void sendTransient(Player player, int action, @Nullable Object data) {
    push(requireNonNull(player, "player"), action, data, true);
  }

  @Override
  public void broadcastTransient(int action, @Nullable Object data, Player... except) {
    push(null, action, data, true, except);
  }

  private void push(
      @Nullable Player to,
      int action,
      @Nullable Object data,
      boolean isTransient,
      Player... except) {
    if (action < 0) {
      throw new IllegalArgumentException("an action can't be negative");
    }
    List<Player> skipped =
        except.length < 2 ? List.of(except) : Stream.of(except).sorted().toList();
    Encoded encoded = kind.values().forViewers(data);
    match.outbox.offer(new Output.Push(to, skipped, action, encoded, isTransient));
  }

  @Override
  public void state(Supplier<?> view) {
    registering(view).views.shared = view;
  }

  @Override
  public void stateFor(Function<Player, ?> view) {
    registering(view).views.own = view;
  }

  @Override
  public void budget(int bytesPerTick) {
    if (self().tick() > 0) {
      throw new IllegalStateException("a room sets its budget in its constructor");
    }
    match.views.budget =
        Budget.of(bytesPerTick, kind.rules().tickHertz(), kind.rules().syncEvery());
  }

  @Override
  public <E> void budget(
      int bytesPerTick, Class<E> entityType, ToDoubleBiFunction<Player, E> weight) {
    budget(bytesPerTick);
    weighWith(
        weight,
        player ->
            Scale.ofEach(
                entity ->
                    entityType.isInstance(entity)
                        ? weight.applyAsDouble(player, entityType.cast(entity))
                        : 1));
  }

  @Override
  public void budget(int bytesPerTick, BiFunction<Player, List<Object>, ?> weights) {
    budget(bytesPerTick);
    weighWith(weights, player -> Scale.byPath(path -> weights.apply(player, path)));
  }

  private void weighWith(Object callback, Function<Player, Scale> scales) {
    registering(callback).views.weights =
        new ViewWeights(kind.values(), match.outbox, scales, match::report);
  }

  @Override
  public void rewind(Duration limit, String... blended) {
    if (self().tick() > 0) {
      throw new IllegalStateException("a room calls rewind in its constructor");
    }
    match.views.history = new ViewHistory(kind, limit, List.of(blended));
  }

  @Override
  public <V> V seenBy(Player player, Class<V> viewType) {
    Capture seen = match.views.seenBy(player, match.inputs.lagOf(requireSeat(player)));
    try {
      return kind.values().dataType(viewType).read(seen.toJson());
    } catch (TactusException misfit) {
      throw new IllegalStateException(
          "the view as a " + viewType.getSimpleName() + ": " + misfit.getMessage(), misfit);
    }
  }

  @Override
  public void kick(Player player, String reason) {
    self().kicks.putIfAbsent(player, reason.isEmpty() ? "kicked" : whole(reason));
  }

  @Override
  public void lock(boolean locked) {
    SeatTable table = self().table;
    table.changed |= table.locked != locked;
    table.locked = locked;
  }

  @Override
  public void label(Object labels) {
    ByteString json = kind.show(labels);
    if (json.size() > LABEL_BYTES) {
      throw new IllegalArgumentException("a room's labels have at most " + LABEL_BYTES + " bytes");
    }
    SeatTable table = self().table;
    table.changed |= !table.labels.equals(json);
    table.labels = json;
  }

  @Override
  public void finish() {
    self().end("finished", ByteString.EMPTY);
  }

  @Override
  public void finish(Object outcome) {
    self().end("finished", kind.show(outcome));
  }

  @Override
  public void close(String reason) {
    self().end(whole(reason), ByteString.EMPTY);
  }

  private String whole(String reason) {
    return kind.format() == RecordFormat.V1 ? reason : Inputs.whole(reason);
  }

  @Override
  public boolean timeOut(String reason) {
    boolean mustStop = self().timeOut(reason);
    if (mustStop) {
      close(reason);
    }
    return mustStop;
  }

  @Override
  public Instant startedAt() {
    return Instant.ofEpochMilli(match.opening.getStartedMillis());
  }

  @Override
  public long tick() {
    return match.tick();
  }

  @Override
  public Duration now() {
    return Duration.ofNanos(match.nanos());
  }

  @Override
  public Timers timers() {
    return match.timers;
  }

  @Override
  public Random random() {
    return self().random;
  }

  @Override
  public byte[] asset(String name) {
    return assetBytes(name).toByteArray();
  }

  @Override
  public <T> T asset(String name, Class<T> type) {
    try {
      return kind.read(assetBytes(name), type);
    } catch (TactusException misfit) {
      throw new IllegalStateException("the asset " + name + ": " + misfit.getMessage(), misfit);
    }
  }

  private ByteString assetBytes(String name) {
    ByteString bytes = kind.assets().get(name);
    if (bytes == null) {
      throw new IllegalArgumentException(kind.name() + " declares no asset '" + name + "'");
    }
    return bytes;
  }

  @Override
  public <R> CompletionStage<R> call(
      String service, String method, @Nullable Object data, Class<R> replyType) {
    return self().calls.call(service, method, data, replyType);
  }

  @Override
  public void callThen(String service, String method, @Nullable Object data, String handler) {
    self().calls.callThen(service, method, data, handler);
  }

  @Override
  public void onResult(String name, Consumer<CallResult> handler) {
    registering(handler).handlers.add(name, handler);
  }

  @Override
  public long schedule(Duration delay, String handler, @Nullable Object data) {
    self().handlers.requireOneFor(handler);
    return match.timers.schedule(
        delay, Inputs.message(handler, kind.writeInOrder(data)).getLetter());
  }

  @Override
  public <S> void snapshots(Duration every, Class<S> type, Supplier<S> save, Consumer<S> restore) {
    if (self().tick() > 0) {
      throw new IllegalStateException("a room offers snapshots in its constructor");
    }
    match.saved = new SavedState<>(this, match, kind, every, type, save, restore);
  }

  @Override
  public void record(int cmd, byte[] data) {
    if (Frame.isReserved(cmd)) {
      throw new IllegalArgumentException("Tactus keeps the cmds 869 to 899, and so " + cmd);
    }
    if (data.length > NOTE_BYTES) {
      throw new IllegalArgumentException("a game's frame has at most " + NOTE_BYTES + " bytes");
    }
    match.outbox.offer(new Output.Note(cmd, ByteString.copyFrom(data)));
  }

  @Override
  public void recordName(String name) {
    self().recordName = name.substring(0, Math.min(name.length(), RECORD_NAME_LENGTH));
  }

  @Override
  public Store store() {
    return store;
  }

  @Override
  public Logger log() {
    return match.log;
  }
}
