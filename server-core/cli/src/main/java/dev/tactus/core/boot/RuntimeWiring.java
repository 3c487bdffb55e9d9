package dev.tactus.core.boot;

import dev.tactus.api.service.Service;
import dev.tactus.core.config.Conf;
import dev.tactus.core.datagram.Datagrams;
import dev.tactus.core.io.Fetcher;
import dev.tactus.core.net.EventLoops;
import dev.tactus.core.net.Sockets;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.plugin.ServiceContexts;
import dev.tactus.core.plugin.ServiceLauncher;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.room.SeatDirectory;
import dev.tactus.core.routing.ServiceEndpoint;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.Services;
import dev.tactus.core.session.Gateway;
import dev.tactus.core.session.HttpRoutes;
import dev.tactus.core.session.LoginGates;
import dev.tactus.core.session.LoginService;
import dev.tactus.core.session.PlayerAdmin;
import dev.tactus.core.session.RequestRouter;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.session.ServicePlayers;
import dev.tactus.core.session.SessionLifecycle;
import dev.tactus.core.session.Sessions;
import dev.tactus.core.session.SingleGate;
import dev.tactus.core.store.Stores;
import dev.tactus.core.tick.TickLoop;
import dev.tactus.core.value.Values;
import dev.tactus.spi.auth.Authenticator;
import io.micrometer.core.instrument.MeterRegistry;

/** Wires a node's services, its sessions, and what a service's context leads to. */
final class RuntimeWiring {
  /** The owner of the node's own services. */
  private record Core(String id, Values values, ClassLoader classLoader) implements PluginScope {}

  final PluginScope core = new Core("tactus", new Values(), Node.class.getClassLoader());
  final Services services;
  final TickLoop ticks;
  final RouteTable routes;
  final HttpRoutes httpRoutes;
  final Sessions sessions;
  final LoginGates loginGates;
  final GateWiring gate;
  final SessionLifecycle lifecycle;
  final Datagrams datagrams;
  final Gateway gateway;
  final PlayerAdmin players;
  final ServiceContexts contexts;
  final ServiceLauncher launcher;

  RuntimeWiring(
      Conf conf,
      Machine machine,
      EventLoops loops,
      MeterRegistry meters,
      Plugins plugins,
      Stores stores,
      MeshWiring links) {
    services =
        new Services(
            machine.workers(), machine.clock(), conf, links.serviceClient, stores.requests());
    ServiceEndpoint.serve(links.mesh, services);
    NodeMeters.install(meters, services);
    ticks = new TickLoop(conf, services, machine.workers(), meters);
    routes = new RouteTable(meters);
    httpRoutes = new HttpRoutes(machine.clock(), conf.limits().requestTimeout(), core.values());
    sessions = new Sessions(links.serviceClient.firstHandle(), meters);
    loginGates =
        new LoginGates(
            links.serviceClient,
            plugin -> plugins.essentials().onGateAdded(plugin, machine.disk()));
    gate =
        conf.cluster() == null
            ? new GateWiring.Alone(
                new RoomRegistry(sessions, SeatDirectory.LOCAL, machine.clock(), meters),
                new SingleGate(sessions, loginGates, services.topics()),
                new RequestRouter.Local(routes, httpRoutes),
                links.ownership)
            : new ClusterGateWiring(
                conf,
                links,
                services.launch(core, "relay", cell -> new Service() {}),
                sessions,
                routes,
                httpRoutes,
                meters);
    lifecycle =
        services
            .launch(
                core,
                "login",
                cell ->
                    new LoginService(
                        cell,
                        conf,
                        sessions,
                        gate.directory(),
                        gate.rooms(),
                        stores,
                        machine.entropy()),
                login -> login.start(routes))
            .lifecycle();
    datagrams = new Datagrams(conf.limits(), machine.clock(), meters);
    gateway =
        new Gateway(
            conf,
            lifecycle,
            gate.requests(),
            gate.rooms(),
            datagrams,
            routes,
            httpRoutes,
            plugins::filters);
    players =
        new PlayerAdmin(
            conf.server().id(),
            lifecycle,
            gate.rooms(),
            stores,
            () -> plugins.extensions(Authenticator.class));
    contexts =
        new ServiceContexts(
            services,
            ticks,
            routes,
            httpRoutes,
            stores,
            machine.blocking(),
            new Fetcher(machine.clock(), machine.web()),
            new Sockets(loops, conf.limits(), machine.blocking(), machine.clock()),
            loginGates,
            new ServicePlayers(lifecycle, gate.registry().presence, loginGates)::of,
            links.roomClient::of,
            links.mesh.nodes::describeAll);
    launcher = new ServiceLauncher(services, contexts);
  }
}
