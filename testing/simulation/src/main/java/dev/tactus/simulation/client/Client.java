package dev.tactus.simulation.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.client.StateDecoder;
import dev.tactus.core.config.Conf;
import dev.tactus.core.session.Protocol;
import dev.tactus.simulation.cluster.Cluster;
import dev.tactus.simulation.cluster.Host;
import dev.tactus.simulation.cluster.NameLogin;
import dev.tactus.simulation.world.EventQueue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A client that does as the protocol asks. It resumes when its connection is lost, and repeats a
 * request under one key until that has an answer other than 503 or 504.
 */
public final class Client {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Duration RETRY = Duration.ofMillis(250);

  private record Envelope(
      int type,
      int action,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) int index,
      @Nullable String room,
      @Nullable String key,
      Object data) {}

  private record Pending(Envelope envelope, long since, CompletableFuture<Reply> answer) {}

  public final String name;
  public final Seats seats;

  private final Cluster cluster;
  private final EventQueue events;
  private final Set<Pending> unanswered = new LinkedHashSet<>();
  private final Map<Integer, Pending> byIndex = new HashMap<>();
  private @Nullable ClientLink link;
  private @Nullable RoomTraffic traffic;
  private boolean sendsInputs;
  private boolean isWelcomed;
  private JsonNode roomInfo = JSON.missingNode();
  private long connectedAt;
  private @Nullable String token;
  private long lastSeq;
  private int lastIndex;
  private int lastKey;

  public Client(String name, Cluster cluster) {
    this.name = name;
    this.cluster = cluster;
    this.events = cluster.events;
    this.seats = new Seats(name, events, cluster.checks.matches);
  }

  /** Lets go of any connection, and resumes or logs in at this gate. */
  public void connect(Host gate) {
    disconnect();
    events.log(() -> name + " connects to " + gate);
    link = new ClientLink(gate, events, this::receive, this::reconnectSoon);
    traffic = new RoomTraffic(name, link, events, seats);
    connectedAt = events.nanos();
    // A third of the connections take JSON, so a player may change forms at a resume.
    int deltas = (name.hashCode() + lastIndex) % 3 == 0 ? 0 : Protocol.DELTAS;
    if (token == null) {
      write(
          new Envelope(
              Protocol.SESSION,
              Protocol.LOGIN,
              ++lastIndex,
              null,
              null,
              new TreeMap<>(Map.of("method", NameLogin.METHOD, "name", name, "deltas", deltas))));
    } else {
      write(
          new Envelope(
              Protocol.SESSION,
              Protocol.RESUME,
              ++lastIndex,
              null,
              null,
              new TreeMap<>(Map.of("resume", token, "seq", lastSeq, "deltas", deltas))));
    }
  }

  /** From its next connection on, it sends inputs to rooms that tick, and mostly has datagrams. */
  void sendInputs() {
    sendsInputs = true;
  }

  public void connectAnywhere() {
    connect(events.pick(cluster.hostsWith(Conf.Role.GATE)));
  }

  /** The next connection logs in, as a game that has been restarted does. */
  public void forgetToken() {
    token = null;
  }

  /** Drops the connection, and stays away until {@link #connect}. */
  public void disconnect() {
    Optional.ofNullable(link).ifPresent(ClientLink::abandon);
    Optional.ofNullable(traffic).ifPresent(RoomTraffic::close);
    link = null;
    isWelcomed = false;
    byIndex.clear();
  }

  /** Hears no more from the gate, which takes the connection to be alive. */
  public void goDeaf() {
    requireNonNull(link).goDeaf();
    requireNonNull(traffic).close();
  }

  private void reconnectSoon() {
    disconnect();
    events.after(
        RETRY,
        () -> {
          if (link == null) {
            connectAnywhere();
          }
        });
  }

  public boolean isWelcomed() {
    return isWelcomed;
  }

  /** How the last login or resume described the player's rooms. */
  public JsonNode roomInfo() {
    return roomInfo;
  }

  /** How long the current connection has left the login or some request without its answer. */
  Duration waitingTime() {
    long since = unanswered.stream().mapToLong(Pending::since).min().orElse(events.nanos());
    return Duration.ofNanos(
        events.nanos() - (isWelcomed ? Math.max(connectedAt, since) : connectedAt));
  }

  public CompletableFuture<Reply> request(
      int type, int action, @Nullable String room, Object data) {
    return request(type, action, room, "key " + ++lastKey, data);
  }

  public CompletableFuture<Reply> request(
      int type, int action, @Nullable String room, @Nullable String key, Object data) {
    Pending request =
        new Pending(
            new Envelope(type, action, 0, room, key, data),
            events.nanos(),
            new CompletableFuture<>());
    unanswered.add(request);
    send(request);
    return request.answer();
  }

  private void send(Pending request) {
    if (isWelcomed && unanswered.contains(request) && !byIndex.containsValue(request)) {
      Envelope first = request.envelope();
      byIndex.put(++lastIndex, request);
      write(
          new Envelope(
              first.type(), first.action(), lastIndex, first.room(), first.key(), first.data()));
    }
  }

  private void write(Envelope envelope) {
    try {
      byte[] frame = JSON.writeValueAsBytes(envelope);
      events.log(() -> name + " > " + new String(frame, UTF_8));
      requireNonNull(link).sendToGate(frame);
    } catch (IOException notData) {
      throw new UncheckedIOException(notData);
    }
  }

  private void receive(byte[] frame) {
    if (StateDecoder.isStateFrame(frame)) {
      requireNonNull(traffic).onFrame(frame);
      return;
    }
    events.log(() -> name + " < " + new String(frame, UTF_8));
    JsonNode envelope;
    try {
      envelope = JSON.readTree(frame);
    } catch (IOException garbled) {
      throw new UncheckedIOException(garbled);
    }
    if (!envelope.has("code")) {
      onPush(envelope);
      return;
    }
    Reply reply =
        new Reply(
            envelope.path("code").asInt(), envelope.path("reason").asText(), envelope.path("data"));
    if (envelope.path("type").asInt() == Protocol.SESSION) {
      int action = envelope.path("action").asInt();
      if (action != Protocol.OPEN_DATAGRAMS) {
        onWelcome(reply, action == Protocol.LOGIN);
      }
      return;
    }
    Pending request =
        requireNonNull(byIndex.remove(envelope.path("index").asInt()), "a reply to no request");
    // A route or a kind is unknown to a gate that has started while all of its nodes were away.
    if (reply.code() > 500
        || reply.reason().equals("no_route")
        || reply.reason().equals("no_kind")
        || reply.reason().equals("no_service")) {
      events.after(RETRY, () -> send(request));
    } else if (reply.reason().equals("login_required")) {
      reconnectSoon();
    } else {
      unanswered.remove(request);
      request.answer().complete(reply);
    }
  }

  private void onWelcome(Reply reply, boolean isLogin) {
    if (!reply.isOk()) {
      if (reply.reason().equals("bad_resume")) {
        forgetToken();
      } else if (reply.code() <= 500 && !reply.reason().equals("too_many_logins")) {
        events.fail(name + " can't log in: " + reply);
      }
      reconnectSoon();
      return;
    }
    isWelcomed = true;
    roomInfo = reply.data().path("room_info");
    token = reply.data().path("resume").asText();
    boolean isAfresh = isLogin || reply.data().path("resync").asBoolean();
    lastSeq = isAfresh ? 0 : lastSeq;
    seats.onWelcome(reply.data().path("rooms"), isAfresh);
    unanswered.forEach(this::send);
    if (sendsInputs) {
      beginInputs(requireNonNull(traffic), reply.data().path("player").asText());
    }
  }

  private void beginInputs(RoomTraffic rooms, String player) {
    rooms.sendInputsAs(player);
    if (!events.oneIn(4)) {
      String transport = name + " " + lastIndex;
      rooms.offerDatagrams(transport);
      write(
          new Envelope(
              Protocol.SESSION,
              Protocol.OPEN_DATAGRAMS,
              0,
              null,
              null,
              Map.of("transport", transport)));
    }
  }

  private void onPush(JsonNode envelope) {
    if (envelope.has("seq") && envelope.path("seq").asLong() != ++lastSeq) {
      events.fail(name + " expects push " + lastSeq + ", and gets " + envelope);
    }
    if (envelope.has("room")) {
      seats.onPush(
          envelope.path("room").asText(),
          envelope.path("type").asInt(),
          envelope.path("action").asInt(),
          envelope.path("data"));
    }
    if (envelope.path("type").asInt() == Protocol.ROOMS && envelope.path("data").has("tick")) {
      requireNonNull(traffic)
          .onProgress(envelope.path("room").asText(), envelope.path("data").path("input").asLong());
    }
    if (envelope.path("type").asInt() == Protocol.ROOMS
        && envelope.path("action").asInt() == Protocol.CLOSED
        && link != null) {
      write(new Envelope(Protocol.SESSION, Protocol.PING, 0, null, null, Map.of("seq", lastSeq)));
    }
  }

  @Override
  public String toString() {
    return "%s (%s, rooms %s, awaiting %s)"
        .formatted(
            name,
            isWelcomed ? "at " + requireNonNull(link).gate : "not logged in",
            seats.rooms(),
            unanswered.stream().map(Pending::envelope).toList());
  }
}
