package dev.tactus.client;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One player's connection to a Tactus server. It connects at its first request, and once logged in,
 * gets its session back by itself after a cut.
 *
 * <pre>{@code
 * try (Client client = new Client("tcp://127.0.0.1:15888")) {
 *   client.login().join();
 *   Room room = client.joinOrCreate("tally").join();
 *   room.onState((state, tick) -> System.out.println(state.as(Tally.class)));
 *   room.request(1, new Add(5)).join();
 * }
 * }</pre>
 *
 * <p>Every method is safe on any thread, and none blocks. Futures fail with a {@link
 * ClientException}. They complete, and listeners run, one at a time on threads that all clients
 * share: never block there, least of all on another of this client's futures.
 */
public final class Client implements AutoCloseable {
  private final Loop loop;
  private final Session session;
  private final Connection connection;
  private final String device = UUID.randomUUID().toString();

  /** A JSON client of {@code tcp://HOST:PORT}, {@code ws://HOST:PORT/ws} or {@code wss://...}. */
  public Client(String address) {
    this(address, new Options());
  }

  /** As {@link #Client(String)}, with another codec, framing or limits. */
  public Client(String address, Options options) {
    this(URI.create(address), options, new SerialLoop(SharedThreads.LOOPS));
  }

  private Client(URI address, Options options, Loop loop) {
    this(Dialer.to(address, options, loop), options, loop);
  }

  Client(Dialer dialer, Options options, Loop loop) {
    this.loop = loop;
    this.session = new Session(loop, dialer, options);
    this.connection = session.connection;
  }

  /** Logs in as a guest that only this object can be again. Completes with the player's id. */
  public CompletableFuture<String> login() {
    return login(Map.of("method", "guest", "device", device));
  }

  /**
   * Logs in, and completes with the player's id. The credentials are kept in memory, to log in
   * again when a resume is refused.
   *
   * @param credentials a map or a record with {@code method} and that method's fields
   */
  public CompletableFuture<String> login(Object credentials) {
    return session.login(credentials);
  }

  /** Adds another way to log in as this player. */
  public CompletableFuture<Void> link(Object credentials) {
    return connection.request(
        Outgoing.of(Protocol.SESSION, Protocol.LINK, credentials), reply -> null);
  }

  /** Ends the session. The client may log in again. */
  public CompletableFuture<Void> logout() {
    return session.logout();
  }

  /** The player's id, or null if nobody is logged in. */
  public @Nullable String player() {
    return session.player();
  }

  /** The rooms that the player is in now, by id. A login brings back those of a dropped player. */
  public Map<String, Room> rooms() {
    return session.seats.rooms();
  }

  /** {@code udp} while datagrams flow, and otherwise {@code tcp} or {@code websocket}. */
  public String transport() {
    return connection.transportInUse();
  }

  /** The share of the server's recent datagrams that were lost, from 0 to 1; 0 unless they flow. */
  public double loss() {
    ClientChannel flowing = connection.flowingChannel();
    return flowing == null ? 0 : flowing.loss();
  }

  /** That of the datagrams while they flow, or else of the latest ping; zero before the first. */
  public Duration roundTrip() {
    return session.heartbeat.roundTrip();
  }

  public Status status() {
    return connection.status();
  }

  /**
   * Sends a request, and completes with the reply's data. It fails with 503 {@code disconnected} if
   * the connection is lost after it was sent, and with 504 at its deadline.
   *
   * @param data a plain value, a generated message, {@link Data} that is already encoded, or null
   * @throws IllegalArgumentException if the data can't be encoded
   */
  public CompletableFuture<Data> request(int type, int action, @Nullable Object data) {
    return request(type, action, data, null);
  }

  /** A request with an idempotency key is sent again after a reconnection, until its deadline. */
  public CompletableFuture<Data> request(
      int type, int action, @Nullable Object data, @Nullable String key) {
    return connection.request(new Outgoing(type, action, null, key, Data.of(data)), reply -> reply);
  }

  /**
   * Sends a message, at most once, that is answered only if it fails: see {@link #onError}.
   *
   * @return false if it was dropped: the client is reconnecting or closed, its queue is full, or
   *     the message is too long
   */
  public boolean send(int type, int action, @Nullable Object data) {
    return connection.send(Outgoing.of(type, action, data));
  }

  /**
   * Hears this route's pushes, but for those of rooms. The last 64 pushes that nobody listened for
   * are kept, and a route's first listener hears those that are its own.
   */
  public Subscription onPush(int type, int action, Consumer<Data> listener) {
    return session.pushes.listen(type, action, listener);
  }

  /** Hears each change of {@link #status}. */
  public Subscription onStatus(Consumer<Status> listener) {
    return connection.statusListeners.add(listener);
  }

  /** Hears that the session is back, but that the pushes it missed are lost. State comes whole. */
  public Subscription onResync(Runnable listener) {
    return session.resyncListeners.add(player -> listener.run());
  }

  /** Hears why the server has ended the session. The client then closes. */
  public Subscription onKicked(Consumer<String> listener) {
    return session.kickListeners.add(listener);
  }

  /**
   * Hears the end of a match that the player was away from, if this client has no open {@link Room}
   * for it. These come right after a login, so listen before that.
   */
  public Subscription onMissedResult(Consumer<Room.Result> listener) {
    return session.seats.resultListeners.add(listener);
  }

  /** Hears what an operator announces to all players. */
  public Subscription onAnnouncement(Consumer<String> listener) {
    return session.announcementListeners.add(listener);
  }

  /**
   * Hears the failures that have no future: of a {@code send}, of the way back after a cut, and of
   * a message from the server that makes no sense, after which the client resumes.
   */
  public Subscription onError(Consumer<ClientException> listener) {
    return connection.errorListeners.add(listener);
  }

  /** Takes a seat in a public room of this kind, which is made if none has one free. */
  public CompletableFuture<Room> joinOrCreate(String kind) {
    return joinOrCreate(kind, new Join());
  }

  public CompletableFuture<Room> joinOrCreate(String kind, Join how) {
    return session.seats.enter(Protocol.JOIN_OR_CREATE, how.fieldsWith("kind", kind));
  }

  /** Makes a room, and takes a seat in it. */
  public CompletableFuture<Room> create(String kind, Join how) {
    return session.seats.enter(Protocol.CREATE, how.fieldsWith("kind", kind));
  }

  /** Takes a seat in this room. */
  public CompletableFuture<Room> join(String id) {
    return join(id, new Join());
  }

  /** As {@link #join(String)}. With a {@linkplain Join#code code}, the id may be null. */
  public CompletableFuture<Room> join(@Nullable String id, Join how) {
    return session.seats.enter(Protocol.JOIN, how.fieldsWith("room", id));
  }

  /** As {@link #findMatch(String, Wish)}, on the kind's own terms. */
  public CompletableFuture<Room> findMatch(String kind) {
    return findMatch(kind, new Wish());
  }

  /**
   * Waits for the matchmaker, and joins the room that it finds. Cancelling the future cancels the
   * ticket. A ticket that ends unmatched fails it with 422 and the reason, such as {@code timeout}.
   */
  public CompletableFuture<Room> findMatch(String kind, Wish wish) {
    return session.tickets.findMatch(wish.fieldsFor(kind));
  }

  /** The public rooms of this kind. */
  public CompletableFuture<List<Listing>> list(String kind) {
    return connection.request(
        Outgoing.of(Protocol.ROOMS, Protocol.LIST, Map.of("kind", kind)), Listing::allIn);
  }

  /**
   * Closes the connection, and fails what is pending. To the server this is a drop, so it keeps the
   * player's seats for a while; {@link #logout} first to end the session.
   */
  @Override
  public void close() {
    loop.execute(connection::close);
  }
}
