package dev.tactus.api.room;

import dev.tactus.api.Player;
import dev.tactus.api.Provided;
import dev.tactus.api.TactusException;
import dev.tactus.api.Timers;
import dev.tactus.api.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleBiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * A room's only access to anything outside it, for use in its own callbacks. What it sends is
 * encoded at once, and leaves when the step is over.
 */
@Provided
public interface RoomContext {
  /** The room's id, which is never reused. */
  String id();

  /**
   * Handles the players' messages with this action. A {@link TactusException} that it throws, such
   * as {@link TactusException#refused}, is the sender's answer.
   */
  <T> void on(int action, Class<T> dataType, BiConsumer<Player, T> handler);

  /** As {@link #on}, and what the handler returns is the reply's data. */
  <T> void answer(int action, Class<T> dataType, BiFunction<Player, T, ?> handler);

  /**
   * Handles the inputs of clients that predict. Each player's come once and in order, and at most
   * one in a tick, before {@code onTick}. So a handler that moves the player by one tick's worth
   * gives nobody more speed for sending more. The kind must tick.
   */
  <T> void onInput(Class<T> dataType, BiConsumer<Player, T> handler);

  /** Handles what services {@linkplain RoomRef#send send} under this name. */
  <T> void onMessage(String name, Class<T> dataType, Consumer<T> handler);

  /** Who has a seat, connected or not, in the order they joined. The list never changes. */
  List<Player> players();

  /** Whether this player has a seat and a connection. */
  boolean isConnected(Player player);

  /** What admission, or a reservation, gave with this player's seat. Also in {@code onLeave}. */
  <T> T seat(Player player, Class<T> type);

  /** The last round trip measured to this player; zero before the first. */
  Duration roundTrip(Player player);

  /** Pushes to one player, once and in order. One with no seat gets nothing. */
  void send(Player player, int action, @Nullable Object data);

  /** Pushes to all players and spectators, except those named. */
  void broadcast(int action, @Nullable Object data, Player... except);

  /**
   * As {@link #send}, for data that the next push makes obsolete. A slow or dropped client misses
   * it.
   */
  void sendTransient(Player player, int action, @Nullable Object data);

  /** As {@link #broadcast}, for data that the next push makes obsolete. */
  void broadcastTransient(int action, @Nullable Object data, Player... except);

  /** Keeps clients up to date with this view: whole when they join, and then by patches. */
  void state(Supplier<?> view);

  /** Gives each player a view of their own. Only spectators then get that of {@link #state}. */
  void stateFor(Function<Player, ?> view);

  /**
   * Limits the state that each client is sent to this many bytes a tick, at least 32. A room that
   * doesn't tick gets them every 50 ms. Call it in the constructor.
   *
   * <p>The members of a view's maps, and of its lists whose elements have an {@code id}, are its
   * entities. Those that don't fit wait for a later tick, and the longest waits end first. Removals
   * and the view's other fields never wait. A client that resumes gets the whole view once.
   */
  void budget(int bytesPerTick);

  /**
   * As {@link #budget(int)}, but an entity with twice the weight is sent about twice as often. One
   * that isn't of this type weighs 1, as all do for a spectator. Even one of weight 0 gets its
   * turn.
   *
   * <p>{@code weight} runs for each entity whenever a player's view changes, and must change
   * nothing.
   */
  <E> void budget(int bytesPerTick, Class<E> entityType, ToDoubleBiFunction<Player, E> weight);

  /**
   * Keeps the players' views for this long, up to 2 s, for {@link #seenBy}. Call it in the
   * constructor of a kind that ticks.
   *
   * @param blended the names of the fields that clients interpolate, at any depth of a view; x, y
   *     and z if none are given
   */
  void rewind(Duration limit, String... blended);

  /**
   * This player's view as it was on their screen when they acted, so that a shot can hit what they
   * saw. The type may leave out fields of the view.
   *
   * <p>It goes back as far as their last input did, or by their round trip if they have sent none.
   * That is never further than the limit of {@link #rewind}, or than their connection explains.
   */
  <V> V seenBy(Player player, Class<V> viewType);

  /**
   * Takes a player's seat, and tells their client why. {@code onLeave} runs after this callback.
   */
  void kick(Player player, String reason);

  /** A locked room admits only reservations. */
  void lock(boolean locked);

  /** Sets what the list of rooms shows of this one, as {@code labels}. */
  void label(Object labels);

  /** Closes the room after this callback. */
  void finish();

  /**
   * Closes the room after this callback, with an outcome for its players and its kind's service.
   */
  void finish(Object outcome);

  /** Closes the room after this callback, with no outcome and a reason that the game chooses. */
  void close(String reason);

  /**
   * As {@link #close}, for a script engine whose callback has run for too long. Speed differs from
   * one run to the next, so the decision is recorded, and a replay follows the record.
   *
   * @return false if this is a replay of a step that finished in time, which must go on
   */
  boolean timeOut(String reason);

  /** The wall clock when the match began. */
  Instant startedAt();

  /** The step's number, from 0 in the constructor. */
  long tick();

  /** Match time: ticks run times their interval, or with no ticks, how long the room has run. */
  Duration now();

  /** Timers on match time. In a step they run after the inputs, and before {@code onTick}. */
  Timers timers();

  /**
   * The room's own cryptographic stream, for {@code nextInt}, {@code Collections.shuffle} and so
   * on.
   */
  Random random();

  /** A copy of one of the kind's {@linkplain RoomType#asset assets}. */
  byte[] asset(String name);

  /** An asset that is JSON, as data. */
  <T> T asset(String name, Class<T> type);

  /**
   * Calls a service by name. While that service is missing, overloaded or doesn't answer, the call
   * is repeated under the same idempotency key, for up to {@code records.max_suspension}.
   */
  <R> CompletionStage<R> call(
      String service, String method, @Nullable Object data, Class<R> replyType);

  /** As {@link #call}, but the result goes to the {@link #onResult} handler with this name. */
  void callThen(String service, String method, @Nullable Object data, String handler);

  /** Handles the results of {@link #callThen}. */
  void onResult(String name, Consumer<CallResult> handler);

  /**
   * Sets a timer that runs the {@link #onMessage} handler with this name, and returns its id, for
   * {@link Timers#cancel}.
   */
  long schedule(Duration delay, String handler, @Nullable Object data);

  /**
   * Offers the room's state, so that a recovery needn't replay the match from its start. A snapshot
   * holds every object that the value of {@code save} refers to, with its class and order. To go on
   * from one, Tactus runs the constructor, and then {@code restore}.
   *
   * <p>Call it in the constructor, and register all handlers and views there. Timers that were set
   * there are saved, as are those of {@link #schedule} and the calls of {@link #callThen}. A
   * snapshot waits while any other timer, call or store operation is open.
   */
  <S> void snapshots(Duration every, Class<S> type, Supplier<S> save, Consumer<S> restore);

  /** Adds a frame of up to 1 MiB to the match's record. Tactus keeps the cmds 869 to 899. */
  void record(int cmd, byte[] data);

  /** Names the record's file, without {@code .rec}. Default: the kind and the room's id. */
  void recordName(String name);

  /** The plugin's store. Its operations are repeated as calls are, and each write happens once. */
  Store store();

  /** As the plugin's logger, but silent in a replay, so that each line is written once. */
  Logger log();
}
