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
import dev.tactus.core.service.Topics;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The life of sessions: attached, dropped, resumed and ended. Runs on the login service's turn. */
final class SessionLifecycle {
  private record Kicked(String reason) {}

  private record Welcome(
      Player player,
      String resume,
      List<String> rooms,
      @JsonProperty("heartbeat_ms") long heartbeatMillis,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean resync) {}

  final ServiceCell cell;
  final PendingLogins pendingLogins = new PendingLogins();
  private final Conf conf;
  private final Sessions sessions;
  private final Topics topics;
  private final Tokens tokens;

  SessionLifecycle(ServiceCell cell, Conf conf, Sessions sessions, Topics topics, Tokens tokens) {
    this.cell = cell;
    this.conf = conf;
    this.sessions = sessions;
    this.topics = topics;
    this.tokens = tokens;
  }

  /** Throws if nobody awaits this request any more, or the node has no place for its player. */
  void requireEntry(ClientRequest<?> request, Player player) {
    if (request.isAnswered() || request.peer().isClosed()) {
      throw Failures.gone();
    }
    if (sessions.online.get(player) == null
        && sessions.online.size() >= conf.sessions().maxPlayers()) {
      throw new TactusException(503, "server_full", "The server is full. Try again soon.");
    }
  }

  /** Gives the player's session to this request's connection, numbering its pushes from 1. */
  void begin(ClientRequest<?> request, Tokens.Token token, boolean isResume, long rank) {
    requireEntry(request, token.player());
    ClientConnection peer = request.peer();
    Session earlier = sessions.online.get(token.player());
    Session session = earlier != null ? earlier : new Session(token.player(), conf.sessions());
    OtherGates.News news =
        sessions.find(token.player()) == null ? OtherGates.News.ONLINE : OtherGates.News.RESYNC;
    session.rank = Math.max(session.rank, rank);
    makeWay(session, peer, isResume);
    Tokens.Token renumbered = tokens.renumber(token);
    session.numbering = new Session.Numbering(token.secretHash(), renumbered.tag());
    sessions.online.put(session.player, session);
    session.attachAfresh(
        peer,
        sessions.nextNumber(),
        () -> {
          // Before the reply, which lets the connection's next request in.
          news.tell(topics, session.player);
          welcome(request, session, renumbered, isResume, news);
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
    if (numbering.tag().equals(token.tag())) {
      makeWay(session, peer, true);
      if (session.attach(
          peer,
          sessions.nextNumber(),
          seen,
          () -> welcome(request, session, token, false, OtherGates.News.NONE))) {
        return;
      }
    }
    begin(request, token, true, session.rank);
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
      ClientRequest<?> request,
      Session session,
      Tokens.Token token,
      boolean resync,
      OtherGates.News news) {
    cell.timers().cancel(session.expiryTimer);
    sessions.onChanged(session, news);
    long heartbeat =
        Math.min(
            conf.sessions().heartbeat().toMillis(), conf.limits().idleTimeout().toMillis() / 3);
    request.reply(
        new Welcome(
            token.player(),
            token.text(),
            sessions.seats.roomsOf(token.player()),
            Math.max(1, heartbeat),
            resync));
  }

  /** A connection that has been replaced has no session, so its late close ends nothing. */
  void drop(ClientConnection peer) {
    Session session = peer.session;
    if (session != null) {
      session.detach();
      session.expiryTimer = cell.timers().after(conf.sessions().resumeWindow(), () -> end(session));
      sessions.onChanged(session, OtherGates.News.NONE);
    }
  }

  /** The player has logged in at another gate. They stay online, so nobody else hears of this. */
  void yieldTo(Session session, long rank) {
    if (session.rank < rank && sessions.online.remove(session.player, session)) {
      cell.timers().cancel(session.expiryTimer);
      session.dismiss(kicked("replaced"));
    }
  }

  void kick(Player player, String reason) {
    pendingLogins.turnAway(player, reason);
    tokens.revokeAny(player);
    Session session = sessions.online.get(player);
    if (session != null) {
      session.dismiss(kicked(reason));
      end(session);
    }
  }

  /** Completes once the token is gone from the store too. */
  CompletionStage<?> end(Session session) {
    session.detach();
    cell.timers().cancel(session.expiryTimer);
    sessions.online.remove(session.player);
    sessions.others.onEnded(session);
    if (sessions.find(session.player) == null) {
      sessions.seats.onSessionEnded(session.player);
      topics.raise(new Event.PlayerOffline(session.player));
    }
    return tokens.revoke(session.player, requireNonNull(session.numbering).secretHash());
  }

  private PushMessage kicked(String reason) {
    return new PushMessage(
        Protocol.SESSION, Protocol.KICKED, null, cell.plugin().values().encode(new Kicked(reason)));
  }
}
