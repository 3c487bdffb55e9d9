package dev.tactus.core.boot;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.build.KindCatalog;
import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.config.Conf;
import dev.tactus.core.failover.RecordArchiver;
import dev.tactus.core.failover.SharedBuilds;
import dev.tactus.core.failover.TakeoverWarmUp;
import dev.tactus.core.journal.Build;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.Signer;
import dev.tactus.core.lobby.GameIds;
import dev.tactus.core.lobby.Lobbies;
import dev.tactus.core.lobby.ReportRedelivery;
import dev.tactus.core.lobby.RoomOpener;
import dev.tactus.core.lobby.RoomRequests;
import dev.tactus.core.lobby.VacancyListener;
import dev.tactus.core.ownership.OwnedRoomKeys;
import dev.tactus.core.playback.Playbacks;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.recovery.BuildOrder;
import dev.tactus.core.recovery.CrashLoopGuard;
import dev.tactus.core.recovery.RoomClocks;
import dev.tactus.core.recovery.RoomRestorer;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.room.FailedReports;
import dev.tactus.core.room.MatchFinalizer;
import dev.tactus.core.room.RoomCallRunner;
import dev.tactus.core.room.RoomKeys;
import dev.tactus.core.room.RoomLauncher;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.room.RoomTicker;
import dev.tactus.core.room.Suspensions;
import dev.tactus.core.routing.JoinBalancer;
import dev.tactus.core.routing.RoomEndpoint;
import dev.tactus.core.routing.VacancyReporter;
import dev.tactus.core.service.Services;
import dev.tactus.core.store.Stores;
import dev.tactus.spi.cluster.SharedJournal;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Wires a node's rooms: how they are made, recorded, restored and played back. */
final class RoomWiring {
  final RoomRegistry registry;
  final GameIds gameIds;
  final Lobbies lobbies;
  final Playbacks playbacks;
  final CrashLoopGuard guard;
  final RoomClocks clocks;
  final Suspensions suspensions;
  final RoomRestorer restorer;
  final FailedReports failedReports;
  final ReportRedelivery redelivery;

  /** Finds a record's build, in the cluster's directory if need be. */
  final Kinds kinds;

  /** Null unless the node is in a cluster. */
  final @Nullable SharedBuilds builds;

  /** Null unless the node makes files of a shared journal's records. */
  final @Nullable RecordArchiver archiver;

  RoomWiring(
      Conf conf,
      Machine machine,
      MeterRegistry meters,
      Plugins plugins,
      KindCatalog catalog,
      Stores stores,
      Recorders recorders,
      MeshWiring links,
      RuntimeWiring runtime) {
    Mesh mesh = links.mesh;
    Services services = runtime.services;
    ClusterConf cluster = conf.cluster();
    SharedJournal shared = recorders.shared().orElse(null);
    builds =
        cluster == null || shared == null
            ? null
            : new SharedBuilds(
                plugins.buildFolder(),
                catalog,
                shared.directory(),
                new Signer(cluster.secret()),
                mesh.clock);
    Consumer<Build> fetch = builds == null ? build -> {} : builds::fetch;
    kinds =
        opening -> {
          fetch.accept(opening.getBuild());
          return catalog.kindOf(opening);
        };
    archiver =
        shared != null && conf.does(Conf.Role.RECORD)
            ? new RecordArchiver(mesh, shared, recorders, machine.disk(), fetch)
            : null;

    registry = runtime.gate.registry();
    gameIds = new GameIds(conf, machine.disk());
    RoomKeys keys = new OwnedRoomKeys(links.ownership);
    failedReports =
        services.launch(
            runtime.core, "reports", cell -> new FailedReports(cell, stores), started -> {});
    MatchFinalizer finalizer =
        new MatchFinalizer(
            conf, recorders, keys, runtime.lifecycle.results, failedReports, machine.blocking());
    suspensions = new Suspensions(mesh.clock, conf.records(), meters);
    RoomLauncher launcher =
        new RoomLauncher(
            conf,
            services,
            runtime.routes,
            registry,
            recorders,
            new RoomTicker(mesh.clock, meters),
            new RoomCallRunner(stores, conf.records().maxSuspension()),
            finalizer,
            suspensions);
    lobbies =
        new Lobbies(
            catalog.declared(),
            services,
            runtime.launcher,
            runtime.contexts,
            new RoomOpener(conf, mesh.clock, gameIds, machine.entropy(), registry, keys, launcher),
            cluster == null ? VacancyListener.NONE : new VacancyReporter(mesh, links.capabilities));
    redelivery = new ReportRedelivery(failedReports, lobbies);
    playbacks =
        new Playbacks(
            conf,
            services,
            runtime.core,
            registry,
            recorders,
            kinds,
            machine.blocking(),
            machine.entropy(),
            meters);
    guard =
        new CrashLoopGuard(
            conf.dataDir(), shared == null ? null : shared.directory(), machine.disk(), mesh.clock);
    clocks =
        new RoomClocks(
            conf.dataDir(),
            shared == null ? null : shared.directory(),
            links.ownership.lease::name,
            registry,
            machine.disk(),
            mesh.clock);
    restorer =
        new RoomRestorer(
            recorders,
            kinds,
            builds == null ? BuildOrder.CURRENT_IS_NEWEST : builds,
            lobbies,
            registry,
            clocks,
            guard,
            finalizer,
            machine.replays(),
            mesh.clock);

    services.launch(
        runtime.core,
        "rooms",
        cell ->
            new RoomRequests(
                cell, runtime.routes, lobbies, registry, playbacks, links.roomClient::list));
    RoomEndpoint.serve(
        mesh,
        lobbies,
        registry,
        playbacks,
        links.roomClient,
        archiver == null ? () -> completedFuture(null) : archiver::catchUp);
    JoinBalancer.serve(mesh, links.placement, lobbies);
    TakeoverWarmUp.serve(mesh, registry);
    runtime.gate.serve(
        runtime.gateway,
        runtime.lifecycle,
        runtime.players,
        id -> registry.find(id).isPresent() || playbacks.has(id));
  }
}
