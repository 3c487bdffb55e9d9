package dev.tactus.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A seat in a room, or a spectator's place. It stays the same object across reconnections. */
public final class Room {
  /**
   * How a seat ended. Only the client makes these; a later release may add components.
   *
   * @param reason the server's word; or {@code left}, {@code seat_lost}, {@code logged_out} or
   *     {@code client_closed}
   * @param outcome a finished match's, or else absent
   * @param kicked whether the room goes on without this player
   */
  @Provided
  public record Closed(String reason, Data outcome, boolean kicked) {}

  /**
   * How a match ended while the player was away. Only the client makes these; a later release may
   * add components.
   *
   * @param room the room's id
   * @param outcome a finished match's, or else absent
   */
  @Provided
  public record Result(String room, String reason, Data outcome) {}

  /**
   * Where a playback is. Only the client makes these; a later release may add components.
   *
   * @param position from zero to {@code length}
   * @param as the player whose view it shows, or null for a spectator's
   */
  @Provided
  public record Position(
      Duration position, Duration length, double speed, boolean paused, @Nullable String as) {
    static Position of(Data data) {
      JsonNode fields = data.asTree();
      return new Position(
          Duration.ofMillis(fields.path("position").asLong()),
          Duration.ofMillis(fields.path("length").asLong()),
          fields.path("speed").asDouble(),
          fields.path("paused").asBoolean(),
          fields.path("as").textValue());
    }
  }

  record View(Data state, long tick) {}

  /** These hear each state before the game's listeners do. */
  final Listeners<StateDecoder.Update> updateListeners = new Listeners<>();

  private final String id;
  private final RoomInfo info;
  private final Loop loop;
  private final Connection connection;
  private final Seats seats;
  private final Pushes pushes;
  private final Inputs inputs;
  private final Listeners<View> entityListeners = new Listeners<>();
  private final Listeners<View> stateListeners = new Listeners<>();
  private final Listeners<Position> positionListeners = new Listeners<>();
  private final Listeners<Closed> closeListeners = new Listeners<>();
  private final Listeners<Boolean> pauseListeners = new Listeners<>();
  private volatile @Nullable String code;
  private volatile @Nullable View view;
  private volatile @Nullable Position position;
  private volatile @Nullable Closed closed;
  private volatile boolean paused;
  private @Nullable Prediction<?> prediction;

  Room(RoomInfo info, Loop loop, Connection connection, Seats seats, InputLink link) {
    this.id = info.id();
    this.info = info;
    this.loop = loop;
    this.connection = connection;
    this.seats = seats;
    this.pushes = new Pushes(loop);
    this.inputs = new Inputs(this, link, loop);
  }

  public String id() {
    return id;
  }

  /** The room's kind. For a playback, it is that of the match which it shows. */
  public String kind() {
    return info.kind();
  }

  /** Whether this is a playback of a recorded match, and no live one. */
  public boolean playback() {
    return info.playback();
  }

  /** The room's ticks a second; 0 if it doesn't tick. */
  public int tickHertz() {
    return info.tickHertz();
  }

  /** How many ticks pass from one state to the next. */
  public int syncEvery() {
    return info.syncEvery();
  }

  /** What lets others into a private room that this client made; otherwise null. */
  public @Nullable String code() {
    return code;
  }

  /** The latest state. It is absent until the first arrives. */
  public Data state() {
    View latest = view;
    return latest == null ? Data.NONE : latest.state();
  }

  /** The tick of the latest state; 0 before the first. */
  public long tick() {
    View latest = view;
    return latest == null ? 0 : latest.tick();
  }

  /** Where the playback is; null until it has said, and in a room that is none. */
  public @Nullable Position position() {
    return position;
  }

  /** Whether the server has paused the match. It goes on by itself, or closes. */
  public boolean paused() {
    return paused;
  }

  /** How the seat has ended; null until it has. */
  public @Nullable Closed closed() {
    return closed;
  }

  /** Hears where the playback is: now, if it has said, and as it moves. */
  public Subscription onPosition(Consumer<Position> listener) {
    return positionListeners.add(listener, loop, () -> Stream.ofNullable(position));
  }

  /** Hears the state and its tick: as they are now, if they have arrived, and at each change. */
  public Subscription onState(ObjLongConsumer<Data> listener) {
    return stateListeners.add(
        seen -> listener.accept(seen.state(), seen.tick()), loop, () -> Stream.ofNullable(view));
  }

  /**
   * Hears the entities of a map or a list in the state as they are added, changed and removed. The
   * listeners begin together, so none misses an entity that another has heard of.
   */
  public Subscription watch(Entities<?> entities) {
    EntityWatcher<?> watcher = new EntityWatcher<>(entities);
    Subscription states =
        entityListeners.add(
            seen -> watcher.onState(seen.state().asTree()), loop, () -> Stream.ofNullable(view));
    return () -> {
      watcher.stop();
      states.cancel();
    };
  }

  /** Hears the room's pushes of this action. See {@link Client#onPush} for earlier ones. */
  public Subscription onPush(int action, Consumer<Data> listener) {
    return pushes.listen(Protocol.IN_ROOM, action, listener);
  }

  /** Hears that the match is paused, even if it already is, and that it goes on. */
  public Subscription onPaused(Consumer<Boolean> listener) {
    return pauseListeners.add(listener, loop, () -> paused ? Stream.of(true) : Stream.empty());
  }

  /** Hears, once, that the seat has ended, even if it already has. */
  public Subscription onClosed(Consumer<Closed> listener) {
    return closeListeners.add(listener, loop, () -> Stream.ofNullable(closed));
  }

  /** Sends the room a message that wants no answer, as {@link Client#send} does. */
  public boolean send(int action, @Nullable Object data) {
    return connection.send(new Outgoing(Protocol.IN_ROOM, action, id, null, Data.of(data)));
  }

  /**
   * Sends one numbered input, which the room applies once and in order, at most one a tick. A
   * refusal goes to {@link Client#onError}.
   *
   * @return false if it was dropped: the client is offline, the room is paused, or 128 are pending
   * @throws IllegalArgumentException if it can't be encoded, or has over 512 bytes
   */
  public boolean sendInput(@Nullable Object input) {
    requireTicks("take inputs");
    boolean isAdded = inputs.add(Data.of(input), loop.millis()) != null;
    if (isAdded) {
      loop.execute(inputs::send);
    }
    return isAdded;
  }

  /** How many numbered inputs no state has included yet. */
  public int pendingInputs() {
    return inputs.pending().size();
  }

  /**
   * Sends one numbered input a tick, and predicts what they do to a part of the state. It replaces
   * any earlier prediction in this room.
   */
  public <T> Prediction<T> predict(Predictor<T, ?> rules) {
    requireTicks("be predicted");
    Prediction<T> next = new Prediction<>(this, inputs, loop, rules);
    loop.execute(
        () -> {
          if (prediction != null) {
            prediction.stop();
          }
          prediction = next;
          next.start();
        });
    return next;
  }

  /** Begins to keep the last states, so that their x, y and z can be drawn smoothly. */
  public <T> Interpolation<T> interpolate(Class<T> type) {
    return interpolate(type, new Blending());
  }

  /** As {@link #interpolate(Class)}, for other fields. */
  public <T> Interpolation<T> interpolate(Class<T> type, Blending fields) {
    requireTicks("be interpolated");
    Interpolation<T> interpolation = new Interpolation<>(this, inputs, loop, type, fields);
    interpolation.start();
    return interpolation;
  }

  private void requireTicks(String what) {
    if (tickHertz() == 0) {
      throw new IllegalStateException(
          "a room of the kind \"" + kind() + "\" doesn't tick, so it can't " + what);
    }
  }

  /** Sends the room a message, and completes with its handler's answer. */
  public CompletableFuture<Data> request(int action, @Nullable Object data) {
    return request(action, data, null);
  }

  /** As {@link #request(int, Object)}; one with a key is sent again after a reconnection. */
  public CompletableFuture<Data> request(int action, @Nullable Object data, @Nullable String key) {
    return connection.request(
        new Outgoing(Protocol.IN_ROOM, action, id, key, Data.of(data)), reply -> reply);
  }

  /** Changes a playback, for all who watch it. */
  public CompletableFuture<Position> control(Control changes) {
    return connection.request(
        Outgoing.of(Protocol.ROOMS, Protocol.CONTROL, changes.fieldsFor(id)), Position::of);
  }

  /** Gives up the seat. */
  public CompletableFuture<Void> leave() {
    return seats.leave(this);
  }

  void setCode(String value) {
    code = value;
  }

  void deliver(Incoming push) {
    pushes.deliver(push);
  }

  @Nullable View view() {
    return view;
  }

  void show(StateDecoder.Update update) {
    View next = new View(Data.ofTree(update.state()), update.tick());
    view = next;
    inputs.onState(update);
    updateListeners.tell(update);
    entityListeners.tell(next);
    stateListeners.tell(next);
  }

  void moveTo(Position next) {
    position = next;
    positionListeners.tell(next);
  }

  void setPaused(boolean next) {
    if (paused != next) {
      paused = next;
      inputs.resend();
      pauseListeners.tell(next);
    }
  }

  void end(Closed how) {
    closed = how;
    inputs.resend();
    closeListeners.tell(how);
  }
}
