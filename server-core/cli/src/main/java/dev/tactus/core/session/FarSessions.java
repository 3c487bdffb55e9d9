package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.NodeInfo;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Event;
import dev.tactus.core.cluster.Capabilities;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.RemoteMessaging;
import dev.tactus.core.cluster.RpcMethod;
import dev.tactus.core.config.Conf;
import dev.tactus.core.packet.Push;
import dev.tactus.core.service.Capability;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who is online at the other gates. Each gate tells every node of its own sessions, and of two for
 * one player, the one that the store has ranked later stays.
 */
public final class FarSessions implements OtherGates, Mesh.Watcher {
  private static final RpcMethod<Sighting, Boolean> SEEN = RpcMethod.of("seen", Sighting.class);
  private static final RpcMethod<Player, Boolean> ENDED = RpcMethod.of("ended", Player.class);
  private static final RpcMethod<Connection, Boolean> CLOSED =
      RpcMethod.of("closed", Connection.class);
  private static final RpcMethod<Kick, Boolean> KICK = RpcMethod.of("kick", Kick.class);

  private record Sighting(
      Player player,
      long rank,
      long attachment,
      int roundTripMillis,
      @Nullable Connection connection,
      News news) {}

  private record Kick(Player player, String reason) {}

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Gateway gateway;
  private final Sessions sessions;
  private final Map<Player, FarSession> byPlayer = new ConcurrentHashMap<>();

  private FarSessions(Mesh mesh, Capabilities capabilities, Gateway gateway) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.gateway = gateway;
    this.sessions = gateway.sessions;
  }

  /** Makes the node's sessions those of a cluster, whose seats {@code seats} knows. */
  public static void join(Mesh mesh, Capabilities capabilities, Gateway gateway, RoomRouter seats) {
    FarSessions far = new FarSessions(mesh, capabilities, gateway);
    mesh.hear(SEEN, far::onSeen);
    mesh.hear(ENDED, far::onEndedAt);
    mesh.hear(
        CLOSED, (gate, connection) -> gateway.topics.raise(new Event.ConnectionClosed(connection)));
    mesh.hear(
        KICK,
        (from, kick) ->
            gateway.sessions.onLoginTurn(presence -> presence.kick(kick.player(), kick.reason())));
    mesh.watch(far);
    FarPushes.serve(mesh, gateway.sessions);
    gateway.sessions.join(seats, far, RemoteMessaging.firstNumber(mesh));
  }

  @Override
  public @Nullable FarSession find(Player player) {
    return byPlayer.get(player);
  }

  @Override
  public Optional<List<Sessions.Gate>> loginGates(Player player) {
    if (!mesh.hasOpened()) { // Nobody knows yet which gates there will be.
      throw new TactusException(503, "starting", "The server is starting. Try again soon.");
    }
    return Optional.of(
        capabilities.loginGates().stream().flatMap(name -> gatesNamed(name, player)).toList());
  }

  /** One node's, and all of those: services of one type share a name, as all Lua services do. */
  private Stream<Sessions.Gate> gatesNamed(String name, Player player) {
    String method = name.substring(name.lastIndexOf(' ') + 1);
    List<Capabilities.Holder> holders = capabilities.holdersOf(Capability.LOGIN_GATE, name);
    Capabilities.Holder home = capabilities.pick(holders, player.id().hashCode());
    if (home == null) { // A ban must hold while its service is on the way to another node.
      return Stream.of(new Sessions.Gate(0, method));
    }
    return holders.stream()
        .filter(holder -> holder.node() == home.node())
        .map(holder -> new Sessions.Gate(holder.handle(), method));
  }

  @Override
  public boolean hasLoginNode() {
    return mesh.withRole(Conf.Role.LOGIN).stream().anyMatch(node -> !mesh.isDraining(node));
  }

  @Override
  public void onChanged(Session session, News news) {
    synchronized (session) {
      mesh.tellOthers(SEEN, sightingOf(session, news));
    }
    settleRivalry(session.player);
  }

  private static Sighting sightingOf(Session session, News news) {
    ClientConnection peer = session.peer();
    return new Sighting(
        session.player,
        session.rank,
        session.attachment(),
        session.roundTripMillis(),
        peer == null ? null : peer.connection,
        news);
  }

  @Override
  public void onUp(NodeInfo node) {
    for (Session session : sessions.online.values()) {
      synchronized (session) {
        if (session.equals(sessions.online.get(session.player))) {
          mesh.tell(node.id(), SEEN, sightingOf(session, News.NONE));
        }
      }
    }
  }

  private void onSeen(int gate, Sighting seen) {
    Player player = seen.player();
    FarSession told =
        new FarSession(
            mesh,
            gate,
            player,
            seen.rank(),
            seen.attachment(),
            seen.roundTripMillis(),
            seen.connection());
    byPlayer.merge(player, told, (known, same) -> known.rank() > told.rank() ? known : told);
    settleRivalry(player);
    if (told.equals(sessions.find(player))) {
      seen.news().tell(gateway.topics, player);
      sessions.seats.onPresenceChanged(player);
    }
  }

  private void settleRivalry(Player player) {
    Session own = sessions.online.get(player);
    FarSession far = byPlayer.get(player);
    if (own == null || far == null) {
      return;
    }
    if (far.rank() <= own.rank) {
      byPlayer.remove(player, far);
    } else {
      sessions.onLoginTurn(presence -> presence.yieldTo(own, far.rank()));
    }
  }

  @Override
  public void onEnded(Session session) {
    synchronized (session) {
      mesh.tellOthers(ENDED, session.player);
    }
  }

  private void onEndedAt(int gate, Player player) {
    FarSession far = byPlayer.get(player);
    if (far != null && far.gate() == gate) {
      end(far);
    }
  }

  private void end(FarSession far) {
    if (byPlayer.remove(far.player(), far) && sessions.find(far.player()) == null) {
      sessions.seats.onSessionEnded(far.player());
      gateway.topics.raise(new Event.PlayerOffline(far.player()));
    }
  }

  /** A lost gate's players are dropped, and have the usual time to come back at another. */
  @Override
  public void onDown(NodeInfo node) {
    List<FarSession> dropped = new ArrayList<>();
    for (FarSession far : List.copyOf(byPlayer.values())) {
      FarSession away = far.away();
      if (far.gate() == node.id() && byPlayer.replace(far.player(), far, away)) {
        dropped.add(away);
        Stream.ofNullable(far.connection())
            .map(Event.ConnectionClosed::new)
            .forEach(gateway.topics::raise);
        sessions.seats.onPresenceChanged(far.player());
      }
    }
    mesh.clock.after(gateway.conf.sessions().resumeWindow(), () -> dropped.forEach(this::end));
  }

  @Override
  public void onClosed(Connection connection) {
    mesh.tellOthers(CLOSED, connection);
  }

  @Override
  public void pushToAll(PushMessage notice) {
    Push push = FarSession.pushOf(notice).build();
    otherGates().forEach(gate -> mesh.tell(gate, FarSession.PUSH, push));
  }

  @Override
  public void kick(Player player, String reason) {
    otherGates().forEach(gate -> mesh.tell(gate, KICK, new Kick(player, reason)));
  }

  private Stream<Integer> otherGates() {
    return mesh.withRole(Conf.Role.GATE).stream().filter(gate -> gate != mesh.self);
  }
}
