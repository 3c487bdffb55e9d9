package dev.tactus.core.boot;

import dev.tactus.api.Player;
import dev.tactus.core.config.Conf;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.presence.ClusterSeats;
import dev.tactus.core.presence.FollowedPlayers;
import dev.tactus.core.presence.GateDirectory;
import dev.tactus.core.presence.GateRooms;
import dev.tactus.core.presence.GateSessions;
import dev.tactus.core.presence.LostSessions;
import dev.tactus.core.presence.PlayerEvents;
import dev.tactus.core.presence.PlayerPushes;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.routing.ClusterRouter;
import dev.tactus.core.routing.RequestEndpoint;
import dev.tactus.core.routing.RequestRelay;
import dev.tactus.core.routing.RoomRequestRouter;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.Gateway;
import dev.tactus.core.session.HttpRoutes;
import dev.tactus.core.session.PlayerAdmin;
import dev.tactus.core.session.RequestRouter;
import dev.tactus.core.session.RoomRouter;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.session.SessionDirectory;
import dev.tactus.core.session.SessionLifecycle;
import dev.tactus.core.session.Sessions;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;

/** Wires a cluster's sessions and requests: each player has one gate, which routes to any node. */
final class ClusterGateWiring implements GateWiring {
  private final Mesh mesh;
  private final RouteTable routes;
  private final HttpRoutes httpRoutes;
  private final FollowedPlayers followed;
  private final RoomRegistry registry;
  private final GateRooms rooms;
  private final PlayerPushes pushes;
  private final GateDirectory directory;
  private final ClusterRouter requests;
  private final LostSessions lostSessions;

  ClusterGateWiring(
      Conf conf,
      MeshWiring links,
      ServiceCell relayCell,
      Sessions sessions,
      RouteTable routes,
      HttpRoutes httpRoutes,
      MeterRegistry meters) {
    this.mesh = links.mesh;
    this.routes = routes;
    this.httpRoutes = httpRoutes;
    Ownership ownership = links.ownership;
    Duration resumeWindow = conf.sessions().resumeWindow();
    followed = new FollowedPlayers(mesh, ownership, resumeWindow);
    ClusterSeats seats = new ClusterSeats(mesh, followed);
    registry = new RoomRegistry(followed, seats, mesh.clock, meters);
    seats.serve(registry);
    RequestRelay relay = new RequestRelay(mesh, links.roomRoutes, routes, relayCell);
    GateSessions local = new GateSessions(mesh, sessions);
    rooms = new GateRooms(mesh, ownership, links.roomRoutes, relay, local);
    pushes = new PlayerPushes(mesh, ownership, sessions);
    PlayerEvents events =
        new PlayerEvents(mesh, links.capabilities, relayCell.services().topics(), pushes);
    directory =
        new GateDirectory(mesh, links.capabilities, ownership, local, rooms, events, pushes);
    requests =
        new ClusterRouter(
            mesh,
            links.capabilities,
            relay,
            new RoomRequestRouter(mesh, relay, links.roomClient, links.placement, rooms),
            routes,
            httpRoutes);
    lostSessions = new LostSessions(mesh, ownership, events, resumeWindow);
  }

  @Override
  public RoomRegistry registry() {
    return registry;
  }

  @Override
  public SessionDirectory directory() {
    return directory;
  }

  @Override
  public RoomRouter rooms() {
    return rooms;
  }

  @Override
  public RequestRouter requests() {
    return requests;
  }

  @Override
  public void serve(
      Gateway gateway, SessionLifecycle lifecycle, PlayerAdmin admin, Predicate<String> hasRoom) {
    directory.serve(lifecycle, admin);
    new RequestEndpoint(mesh, gateway, routes, hasRoom, registry, pushes::onSeenAt)
        .serve(httpRoutes);
  }

  @Override
  public Set<Integer> gatesOf(Collection<Player> players) {
    return followed.gatesOf(players);
  }

  @Override
  public CompletionStage<?> endLostSession(Player player, Owner session) {
    return lostSessions.end(player, session);
  }

  @Override
  public void reclaimSessions() {
    directory.reclaimAll();
  }
}
