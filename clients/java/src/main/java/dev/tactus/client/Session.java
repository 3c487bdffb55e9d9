package dev.tactus.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A player's time online: the login, the count of pushes, and the way back after a cut. */
final class Session implements Connection.Owner {
  private record Welcome(
      String player,
      String resume,
      List<String> rooms,
      @JsonProperty("room_info") @Nullable List<JsonNode> roomInfo,
      @Nullable List<String> ended,
      @JsonProperty("heartbeat_ms") long heartbeatMillis,
      @Nullable List<String> datagrams,
      boolean resync) {}

  /** Who is logged in, and the two ways back in. */
  private record Login(String player, String token, Data credentials) {}

  final Connection connection;
  final Heartbeat heartbeat;
  final Seats seats;
  final Tickets tickets;
  final Pushes pushes;
  final Listeners<String> kickListeners = new Listeners<>();
  final Listeners<String> announcementListeners = new Listeners<>();
  final Listeners<String> resyncListeners = new Listeners<>();

  private final boolean wantsDeltas;
  private final boolean wantsDatagrams;
  private volatile @Nullable Login login;
  private long lastSeq;

  Session(Loop loop, Dialer dialer, Options options) {
    connection = new Connection(loop, dialer, options, this);
    heartbeat = new Heartbeat(loop, connection, () -> lastSeq);
    seats =
        new Seats(
            loop, connection, InputLink.over(connection, options.codec, heartbeat::roundTrip));
    tickets = new Tickets(connection, seats);
    pushes = new Pushes(loop);
    wantsDeltas = !options.jsonState;
    wantsDatagrams = options.datagrams;
  }

  /** Safe on any thread, as are the two below. */
  @Nullable String player() {
    Login current = login;
    return current == null ? null : current.player();
  }

  CompletableFuture<String> login(Object credentials) {
    if (!(Data.of(credentials).as(JsonNode.class) instanceof ObjectNode fields)) {
      throw new IllegalArgumentException("credentials are an object with a method and its fields");
    }
    fields.put("protocol", Protocol.VERSION);
    Outgoing first = Outgoing.of(Protocol.SESSION, Protocol.LOGIN, withDeltas(fields));
    // An account is made once: asking again would be refused, its name being taken.
    Data again = Data.of(fields.without("create"));
    return connection.request(first, reply -> begin(reply.as(Welcome.class), again, true));
  }

  private ObjectNode withDeltas(ObjectNode fields) {
    return wantsDeltas ? fields.put("deltas", Protocol.DELTAS) : fields;
  }

  CompletableFuture<Void> logout() {
    return connection.request(
        Outgoing.of(Protocol.SESSION, Protocol.LOGOUT, null),
        reply -> {
          end("logged_out");
          return null;
        });
  }

  private String begin(Welcome welcome, Data credentials, boolean isAfresh) {
    if (!welcome.player().equals(player())) {
      seats.closeAll("logged_out");
      seats.forgetEnds();
    }
    login = new Login(welcome.player(), welcome.resume(), credentials);
    List<Room> lost =
        seats.adopt(
            welcome.rooms(),
            requireNonNullElse(welcome.roomInfo(), List.of()),
            requireNonNullElse(welcome.ended(), List.of()));
    Runnable closeLost = () -> lost.forEach(room -> seats.close(room, "seat_lost"));
    if (isAfresh) {
      lastSeq = 0;
      tickets.onSessionLost();
      closeLost.run();
      seats.forgetPauses();
    }
    heartbeat.setInterval(Duration.ofMillis(welcome.heartbeatMillis()));
    // The missed pushes come before this pong, and may say how those rooms really ended.
    heartbeat.beat().thenRun(closeLost);
    connection.closeDatagrams();
    if (wantsDatagrams
        && welcome.datagrams() != null
        && welcome.datagrams().contains(Protocol.UDP)) {
      connection.openDatagrams();
    }
    connection.goOnline();
    return welcome.player();
  }

  private String comeBack(Welcome welcome, Login last, boolean hasLostPushes) {
    String player = begin(welcome, last.credentials(), hasLostPushes);
    if (hasLostPushes) {
      resyncListeners.tell(player);
    }
    return player;
  }

  private void end(String reason) {
    login = null;
    connection.closeDatagrams();
    lastSeq = 0;
    seats.closeAll(reason);
    tickets.onSessionLost();
  }

  @Override
  public boolean hasSession() {
    return login != null;
  }

  @Override
  public void onOpen() {
    Login last = login;
    if (last == null) {
      heartbeat.beatLater();
      connection.goOnline();
      return;
    }
    ObjectNode resume =
        JsonNodeFactory.instance.objectNode().put("resume", last.token()).put("seq", lastSeq);
    connection
        .control(Protocol.RESUME, withDeltas(resume))
        .thenApply(reply -> reply.as(Welcome.class))
        .thenApply(welcome -> comeBack(welcome, last, welcome.resync()))
        .exceptionallyCompose(
            failure -> unwrap(failure).code() == 401 ? loginAgain(last) : failedFuture(failure))
        .whenComplete(
            (player, failure) -> {
              if (failure != null) {
                onRefused(unwrap(failure));
              }
            });
  }

  private CompletionStage<String> loginAgain(Login last) {
    return connection
        .control(Protocol.LOGIN, last.credentials())
        .thenApply(reply -> comeBack(reply.as(Welcome.class), last, true));
  }

  /** A busy server is worth another try; a ban or a changed password is not. */
  private void onRefused(ClientException why) {
    if (why.code() == 429 || why.code() >= 500) {
      connection.drop(String.valueOf(why.getMessage()));
    } else {
      connection.fail(why);
    }
  }

  private static ClientException unwrap(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return cause instanceof ClientException told
        ? told
        : new ClientException(502, "bad_reply", String.valueOf(cause));
  }

  @Override
  public void onPush(Incoming push) {
    if (push.seq() != 0) {
      if (push.seq() <= lastSeq) {
        return;
      }
      lastSeq = push.seq();
    }
    try {
      route(push);
    } catch (IllegalArgumentException misfit) {
      connection.onBadMessage("it sent a push that makes no sense: " + misfit.getMessage());
    }
  }

  @Override
  public void onState(StateDecoder.Update update) {
    seats.onState(update);
  }

  @Override
  public boolean isInTickingRoom() {
    return seats.rooms().values().stream().anyMatch(room -> room.tickHertz() > 0);
  }

  private void route(Incoming push) {
    if (push.type() == Protocol.SESSION && push.action() == Protocol.KICKED) {
      String reason = push.data().asTree().path("reason").asText();
      kickListeners.tell(reason);
      connection.close(new ClientException(401, "kicked", "The player was kicked: " + reason));
    } else if (push.type() == Protocol.SESSION && push.action() == Protocol.ANNOUNCEMENT) {
      announcementListeners.tell(push.data().asTree().path("text").asText());
    } else if (push.room().isEmpty()) {
      tickets.onPush(push);
      pushes.deliver(push);
    } else {
      seats.onPush(push);
    }
  }

  @Override
  public void onOffline() {
    heartbeat.stop();
  }

  @Override
  public void onClosed(ClientException why) {
    heartbeat.stop();
    tickets.failAll(why);
    end("client_closed");
  }
}
