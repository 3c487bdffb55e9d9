package dev.tactus.core.session;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Event;
import dev.tactus.core.config.Conf;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.timer.Scheduler;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * The life of sessions: attached, dropped, resumed and ended. It runs on the login service's turn,
 * except for the methods that say otherwise.
 */
public final class SessionLifecycle {
  private record Kicked(String reason) {}

  /** The closing pushes of the rooms in {@code ended} follow the reply. */
  private record LoginReply(
      Player player,
      String resume,
      List<String> rooms,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonProperty("room_info") List<RoomInfo> info,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> ended,
      @JsonProperty("heartbeat_ms") long heartbeatMillis,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> datagrams,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean resync) {}

  public final MissedResults results;

  final ServiceCell cell;
  final Scheduler clock;
  final Sessions sessions;
  final SessionDirectory directory;
  final PendingLogins pendingLogins = new PendingLogins();

  private final Conf conf;
  private final RoomRouter rooms;
  private final Tokens tokens;

  SessionLifecycle(
      ServiceCell cell,
      Conf conf,
      Sessions sessions,
      SessionDirectory directory,
      RoomRouter rooms,
      Tokens tokens,
      MissedResults results) {
    this.cell = cell;
    this.clock = cell.services().clock();
    this.conf = conf;
    this.sessions = sessions;
    this.directory = directory;
    this.rooms = rooms;
    this.tokens = tokens;
    this.results = results;
  }

  /** Throws if the request's client is no longer waiting, or if the node is full. */
  void requireEntry(ClientRequest<?> request, Player player) {
    if (request.isAnswered() || request.client().isClosed()) {
      throw Failures.gone();
    }
    if (sessions.find(player) == null && sessions.count() >= conf.sessions().maxPlayers()) {
      throw new TactusException(503, "server_full", "The server is full. Try again soon.");
    }
  }

  /** Gives the player a session here, in place of any at another gate, and answers the request. */
  CompletionStage<?> enter(
      ClientRequest<?> request, Tokens.Token token, boolean isResume, List<String> ended) {
    Player player = token.player();
    requireEntry(request, player);
    return cell.adopt(
        directory.enter(
            player,
            request.connection(),
            wasOnline -> onTurn(() -> attachAfresh(request, token, isResume, wasOnline, ended)),
            () -> onTurn(() -> dropReplaced(player))));
  }

  private CompletionStage<?> onTurn(Runnable task) {
    return CompletableFuture.runAsync(
        task, cell.isOwnTurn() ? Runnable::run : work -> cell.post(work::run));
  }

  /** Gives the player's session to this request's connection, numbering its pushes from 1. */
  private void attachAfresh(
      ClientRequest<?> request,
      Tokens.Token token,
      boolean isResume,
      boolean wasOnline,
      List<String> ended) {
    Player player = token.player();
    ClientConnection client = request.client();
    Session earlier = sessions.find(player);
    Session session = earlier != null ? earlier : new Session(player, conf.sessions());
    Event event =
        earlier != null || wasOnline
            ? new Event.PlayerResync(player)
            : new Event.PlayerOnline(player);
    boolean isAwaited = !request.isAnswered() && !client.isClosed();
    if (!isAwaited && earlier != null) {
      return;
    }
    Tokens.Token renumbered = tokens.renumber(token);
    session.numbering = new Session.Numbering(token.secretHash(), renumbered.tag());
    sessions.online.put(player, session);
    if (!isAwaited) {
      // The directory already names this gate, so the session begins even though its client has
      // gone.
      directory.raise(event, player);
      awaitResume(session);
      return;
    }
    detachPrevious(session, client, isResume);
    session.attachAfresh(
        client,
        sessions.nextNumber(),
        () -> {
          // The event is raised first, because the reply lets the connection's next request
          // through.
          directory.raise(event, player);
          replyToLogin(request, session, renumbered, isResume, ended);
        });
  }

  /** Resumes after the push {@code seen}, or makes the client resync if later ones are gone. */
  void resume(ClientRequest<?> request, Session session, Tokens.Token token, long seen) {
    Session.Numbering numbering = session.numbering;
    if (numbering == null || !numbering.secretHash().equals(token.secretHash())) {
      throw Tokens.refusal();
    }
    requireEntry(request, session.player);
    ClientConnection client = request.client();
    if (!numbering.tag().equals(token.tag())) {
      // The player may have been at another gate since, whose news has yet to arrive here.
      request.failWith(
          pendingLogins.keep(session.player, request, enter(request, token, true, List.of())));
      return;
    }
    detachPrevious(session, client, true);
    if (!session.attach(
        client,
        sessions.nextNumber(),
        seen,
        () -> replyToLogin(request, session, token, false, List.of()))) {
      attachAfresh(request, token, true, true, List.of());
    }
  }

  /** Detaches the session's old connection and the connection's old session. */
  private void detachPrevious(Session session, ClientConnection client, boolean isResume) {
    ClientConnection old = session.client();
    if (client.equals(old)) {
      return;
    }
    drop(client);
    if (!isResume) {
      session.dismiss(kicked("replaced"));
    } else if (old != null) {
      session.detach();
      old.close();
    }
  }

  /** Rooms are told first, so that they see the reconnect before the player's next message. */
  private void replyToLogin(
      ClientRequest<?> request,
      Session session,
      Tokens.Token token,
      boolean resync,
      List<String> ended) {
    cell.timers().cancel(session.expiryTimer);
    sessions.onChanged(session.player);
    long heartbeat =
        Math.min(
            conf.sessions().heartbeat().toMillis(), conf.limits().idleTimeout().toMillis() / 3);
    List<RoomInfo> places = rooms.describeRoomsOf(token.player());
    request.reply(
        new LoginReply(
            token.player(),
            token.text(),
            places.stream().map(RoomInfo::room).toList(),
            places,
            ended,
            Math.max(1, heartbeat),
            request.client().datagramTransports(),
            resync));
    results.deliver(session.player);
  }

  /** Safe on any thread. */
  void onClosed(ClientConnection client) {
    cell.post(() -> drop(client));
  }

  /** A replaced connection has no session any more, so closing it late affects nothing. */
  private void drop(ClientConnection client) {
    Session session = client.session;
    if (session != null) {
      session.detach();
      awaitResume(session);
    }
  }

  private void awaitResume(Session session) {
    session.expiryTimer = cell.timers().after(conf.sessions().resumeWindow(), () -> end(session));
    sessions.onChanged(session.player);
  }

  /** Ends the session silently, because the player is still online at another gate. */
  private void dropReplaced(Player player) {
    Session session = sessions.online.remove(player);
    if (session != null) {
      cell.timers().cancel(session.expiryTimer);
      session.dismiss(kicked("replaced"));
    }
  }

  /** Safe on any thread, as are the next four. */
  void push(Player player, PushMessage push) {
    Session session = sessions.find(player);
    if (session != null) {
      session.push(push);
    } else {
      directory.pushElsewhere(player, push);
    }
  }

  void pushToAll(PushMessage push) {
    sessions.pushToAll(push);
    directory.pushToAllElsewhere(push);
  }

  void kickEverywhere(Player player, String reason) {
    kick(player, reason);
    directory.kickElsewhere(player, reason);
  }

  /** Ends the player's session here, and refuses their logins that are under way. */
  public void kick(Player player, String reason) {
    cell.post(
        () -> {
          pendingLogins.rejectAll(player, reason);
          tokens.revokeAny(player);
          Session session = sessions.find(player);
          if (session != null) {
            session.dismiss(kicked(reason));
            end(session);
          }
        });
  }

  /** Call if pushes may have been lost. Each client must resume, and is told to resync. */
  public void resyncAll() {
    cell.post(() -> sessions.online.values().forEach(SessionLifecycle::resync));
  }

  /** As {@link #resyncAll}, for one player. */
  public void resync(Player player) {
    cell.post(() -> Optional.ofNullable(sessions.find(player)).ifPresent(SessionLifecycle::resync));
  }

  private static void resync(Session session) {
    session.numbering = new Session.Numbering(requireNonNull(session.numbering).secretHash(), "");
    Optional.ofNullable(session.client()).ifPresent(ClientConnection::close);
  }

  /** Completes once the token is gone from the store too. */
  CompletionStage<?> end(Session session) {
    session.detach();
    cell.timers().cancel(session.expiryTimer);
    sessions.online.remove(session.player);
    sessions.onEnded(session.player);
    directory.exit(session.player);
    return tokens.revoke(session.player, requireNonNull(session.numbering).secretHash());
  }

  private PushMessage kicked(String reason) {
    return new PushMessage(
        Protocol.SESSION, Protocol.KICKED, null, cell.plugin().values().encode(new Kicked(reason)));
  }
}
