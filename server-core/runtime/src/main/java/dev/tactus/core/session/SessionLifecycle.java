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

  private record Welcome(
      Player player,
      String resume,
      List<String> rooms,
      @JsonProperty("heartbeat_ms") long heartbeatMillis,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean resync) {}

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
      Tokens tokens) {
    this.cell = cell;
    this.clock = cell.services().clock();
    this.conf = conf;
    this.sessions = sessions;
    this.directory = directory;
    this.rooms = rooms;
    this.tokens = tokens;
  }

  /** Throws if nobody awaits this request any more, or the node has no place for its player. */
  void requireEntry(ClientRequest<?> request, Player player) {
    if (request.isAnswered() || request.peer().isClosed()) {
      throw Failures.gone();
    }
    if (sessions.find(player) == null && sessions.count() >= conf.sessions().maxPlayers()) {
      throw new TactusException(503, "server_full", "The server is full. Try again soon.");
    }
  }

  /** Gives the player a session here, in place of any at another gate, and answers the request. */
  CompletionStage<?> enter(ClientRequest<?> request, Tokens.Token token, boolean isResume) {
    Player player = token.player();
    requireEntry(request, player);
    return cell.adopt(
        directory.enter(
            player,
            request.connection(),
            wasOnline -> onTurn(() -> attachAfresh(request, token, isResume, wasOnline)),
            () -> onTurn(() -> dropReplaced(player))));
  }

  private CompletionStage<?> onTurn(Runnable task) {
    return CompletableFuture.runAsync(
        task, cell.isOwnTurn() ? Runnable::run : work -> cell.post(work::run));
  }

  /** Gives the player's session to this request's connection, numbering its pushes from 1. */
  private void attachAfresh(
      ClientRequest<?> request, Tokens.Token token, boolean isResume, boolean wasOnline) {
    Player player = token.player();
    ClientConnection peer = request.peer();
    Session earlier = sessions.find(player);
    Session session = earlier != null ? earlier : new Session(player, conf.sessions());
    Event news =
        earlier != null || wasOnline
            ? new Event.PlayerResync(player)
            : new Event.PlayerOnline(player);
    boolean isAwaited = !request.isAnswered() && !peer.isClosed();
    if (!isAwaited && earlier != null) {
      return;
    }
    Tokens.Token renumbered = tokens.renumber(token);
    session.numbering = new Session.Numbering(token.secretHash(), renumbered.tag());
    sessions.online.put(player, session);
    if (!isAwaited) {
      // The directory names this gate by now, so the session begins although its client has gone.
      directory.raise(news, player);
      awaitResume(session);
      return;
    }
    makeWay(session, peer, isResume);
    session.attachAfresh(
        peer,
        sessions.nextNumber(),
        () -> {
          // This comes before the reply, which lets the connection's next request in.
          directory.raise(news, player);
          welcome(request, session, renumbered, isResume);
        });
  }

  /** Goes on after the push {@code seen} if the session still has what follows, or else afresh. */
  void resume(ClientRequest<?> request, Session session, Tokens.Token token, long seen) {
    Session.Numbering numbering = session.numbering;
    if (numbering == null || !numbering.secretHash().equals(token.secretHash())) {
      throw Tokens.refusal();
    }
    requireEntry(request, session.player);
    ClientConnection peer = request.peer();
    if (!numbering.tag().equals(token.tag())) {
      // The player may have been at another gate since, whose news has yet to arrive here.
      request.failWith(pendingLogins.keep(session.player, request, enter(request, token, true)));
      return;
    }
    makeWay(session, peer, true);
    if (!session.attach(
        peer, sessions.nextNumber(), seen, () -> welcome(request, session, token, false))) {
      attachAfresh(request, token, true, true);
    }
  }

  /** A session has one connection, and a connection one session. */
  private void makeWay(Session session, ClientConnection peer, boolean isResume) {
    ClientConnection old = session.peer();
    if (peer.equals(old)) {
      return;
    }
    drop(peer);
    if (!isResume) {
      session.dismiss(kicked("replaced"));
    } else if (old != null) {
      session.detach();
      old.close();
    }
  }

  /** Rooms hear first, so that a reconnect comes before the player's next message. */
  private void welcome(
      ClientRequest<?> request, Session session, Tokens.Token token, boolean resync) {
    cell.timers().cancel(session.expiryTimer);
    sessions.onChanged(session.player);
    long heartbeat =
        Math.min(
            conf.sessions().heartbeat().toMillis(), conf.limits().idleTimeout().toMillis() / 3);
    request.reply(
        new Welcome(
            token.player(),
            token.text(),
            rooms.roomsOf(token.player()),
            Math.max(1, heartbeat),
            resync));
  }

  /** Safe on any thread. */
  void onClosed(ClientConnection peer) {
    cell.post(() -> drop(peer));
  }

  /** A connection that has been replaced has no session, so its late close ends nothing. */
  private void drop(ClientConnection peer) {
    Session session = peer.session;
    if (session != null) {
      session.detach();
      awaitResume(session);
    }
  }

  private void awaitResume(Session session) {
    session.expiryTimer = cell.timers().after(conf.sessions().resumeWindow(), () -> end(session));
    sessions.onChanged(session.player);
  }

  /** The player stays online at another gate, so nobody else hears of this. */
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
          pendingLogins.turnAway(player, reason);
          tokens.revokeAny(player);
          Session session = sessions.find(player);
          if (session != null) {
            session.dismiss(kicked(reason));
            end(session);
          }
        });
  }

  /** Pushes may have been lost, so each client must resume, and is then told to resync. */
  public void resyncAll() {
    cell.post(() -> sessions.online.values().forEach(SessionLifecycle::resync));
  }

  /** As {@link #resyncAll}, for one player. */
  public void resync(Player player) {
    cell.post(() -> Optional.ofNullable(sessions.find(player)).ifPresent(SessionLifecycle::resync));
  }

  private static void resync(Session session) {
    session.numbering = new Session.Numbering(requireNonNull(session.numbering).secretHash(), "");
    Optional.ofNullable(session.peer()).ifPresent(ClientConnection::close);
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
