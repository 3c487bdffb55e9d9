package dev.tactus.core.boot;

import dev.tactus.api.service.Event;
import dev.tactus.core.admin.Administration;
import dev.tactus.core.admin.Backup;
import dev.tactus.core.admin.Drain;
import dev.tactus.core.admin.Health;
import dev.tactus.core.admin.RecordAdmin;
import dev.tactus.core.admin.RoomAdmin;
import dev.tactus.core.admin.ServiceAdmin;
import dev.tactus.core.build.KindCatalog;
import dev.tactus.core.config.Conf;
import dev.tactus.core.failover.BootServices;
import dev.tactus.core.failover.Failover;
import dev.tactus.core.failover.KeyedServices;
import dev.tactus.core.failover.RecordArchiver;
import dev.tactus.core.failover.Rejoin;
import dev.tactus.core.failover.RoomMover;
import dev.tactus.core.failover.RoomOwner;
import dev.tactus.core.failover.SharedBuilds;
import dev.tactus.core.failover.TakeoverWarmUp;
import dev.tactus.core.io.PeriodicTask;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.net.EventLoops;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.PluginListener;
import dev.tactus.core.plugin.PluginRunner;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.recovery.ReplayWarmUp;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Workers;
import dev.tactus.core.store.Stores;
import dev.tactus.core.timer.Durations;
import dev.tactus.spi.admin.NodeControl;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All the parts of a node whose store and journal are open. Its methods start and stop them, and
 * block.
 */
final class Wiring {
  private static final Logger LOG = LoggerFactory.getLogger("node");

  /** After this the node starts without the other matches, which follow as their replays end. */
  private static final Duration REPLAY_WAIT = Duration.ofMinutes(2);

  private static final Duration RESUME_WAIT = Duration.ofSeconds(30);
  private static final Duration WRITE_OFF_WAIT = Duration.ofSeconds(3);
  private static final Duration UNMARK_WAIT = Duration.ofSeconds(1);

  final MeshWiring links;
  final RuntimeWiring runtime;
  final RoomWiring rooms;
  final Recorders recorders;
  final PluginRunner runner;
  final Administration admin;

  private final Conf conf;
  private final Machine machine;
  private final Workers workers;
  private final Plugins plugins;
  private final KindCatalog catalog;
  private final BootServices bootServices;
  private final KeyedServices keyedServices;
  private final Failover failover;
  private final RoomMover mover;
  private final List<PeriodicTask> tasks = new ArrayList<>();

  Wiring(
      Conf conf,
      Machine machine,
      EventLoops loops,
      MeterRegistry meters,
      Plugins plugins,
      KindCatalog catalog,
      Stores stores,
      Recorders recorders,
      Backup backup)
      throws IOException {
    this.conf = conf;
    this.machine = machine;
    this.workers = machine.workers();
    this.plugins = plugins;
    this.catalog = catalog;
    this.recorders = recorders;
    links = new MeshWiring(conf, machine, loops, plugins, stores, recorders);
    runtime = new RuntimeWiring(conf, machine, loops, meters, plugins, stores, links);
    rooms =
        new RoomWiring(conf, machine, meters, plugins, catalog, stores, recorders, links, runtime);

    Mesh mesh = links.mesh;
    Ownership ownership = links.ownership;
    RoomOwner owner =
        new RoomOwner(
            mesh,
            ownership,
            rooms.registry,
            rooms.playbacks,
            rooms.restorer,
            rooms.suspensions,
            recorders.shared());
    mover =
        new RoomMover(
            mesh, owner, rooms.registry, rooms.restorer, links.placement, runtime.gate::gatesOf);
    bootServices =
        new BootServices(
            mesh,
            links.capabilities,
            ownership,
            stores.fence(),
            plugins,
            runtime.services,
            runtime.launcher);
    keyedServices =
        new KeyedServices(
            mesh,
            links.capabilities,
            ownership,
            stores.fence(),
            runtime.services,
            runtime.launcher);
    failover =
        new Failover(
            mesh, ownership, stores.fence(), owner, bootServices, runtime.gate::endLostSession);

    List<PluginListener> listeners =
        new ArrayList<>(
            List.of(
                catalog,
                rooms.lobbies,
                rooms.playbacks,
                keyedServices,
                bootServices,
                rooms.redelivery));
    if (rooms.builds != null && conf.does(Conf.Role.GAME)) {
      listeners.add(rooms.builds);
    }
    runner =
        new PluginRunner(
            conf,
            runtime.services,
            runtime.launcher,
            stores,
            runtime.httpRoutes.pages(),
            runtime.loginGates,
            bootServices::leaseFor,
            listeners);
    ownership.lease.listen(
        new Rejoin(ownership, owner, bootServices, plugins, runner, runtime.gate::reclaimSessions));

    admin =
        new Administration(
            plugins,
            runtime.services,
            runtime.core,
            new Drain(conf.cluster() == null, runtime.gateway, rooms.registry, links.status, mover),
            new ServiceAdmin(runtime.services, runtime.loginGates, machine.blocking()),
            new RoomAdmin(
                rooms.registry,
                rooms.suspensions,
                rooms.failedReports,
                rooms.redelivery,
                runtime.services,
                mover),
            new Health(runtime.services, rooms.registry, ownership, stores, conf.server().id()),
            runtime.players,
            new RecordAdmin(
                recorders,
                rooms.playbacks,
                rooms.kinds,
                runtime.httpRoutes.pages(),
                machine.blocking()),
            backup);
  }

  /** Joins the cluster, and shares this node's builds before any room runs on them. */
  void join() throws IOException {
    links.join(plugins.shared().stopAsked());
    SharedBuilds builds = rooms.builds;
    if (builds != null && conf.does(Conf.Role.GAME)) {
      // This is repeated, since the directory may come back from an outage without them.
      PeriodicTask sharing =
          new PeriodicTask(
              "share this node's builds",
              machine.clock(),
              machine.disk(),
              () -> {
                builds.publishAll();
                return links.status.heartbeat();
              });
      tasks.add(sharing);
      workers.await(sharing.start(), Durations.FOREVER);
    }
    machine.clock().repeat(links.status.heartbeat(), this::beat);
  }

  private void beat() {
    plugins
        .essentials()
        .onGatesSeen(links.capabilities.namesOf(Capability.LOGIN_GATE), machine.disk());
    links.status.update(
        status ->
            status
                .clearBuilds()
                .putAllBuilds(plugins.builds())
                .setLoad(runtime.ticks.load())
                .setRooms(rooms.registry.all().size())
                .setPlayers(runtime.sessions.count()));
  }

  /** Takes over the matches that have no owner, such as those of this node's last run. */
  void recover() throws IOException {
    Optional.ofNullable(rooms.archiver).ifPresent(RecordArchiver::start);
    if (recorders.journal().isEmpty()
        && rooms.lobbies.current().stream().anyMatch(lobby -> lobby.kind().rules().recorded())) {
      LOG.warn("No plugin brings a journal, so no match is recorded or survives a restart");
    }

    if (conf.does(Conf.Role.GAME)) {
      workers.await(failover.start(), RESUME_WAIT);
    }
    CompletableFuture<?> stopAsked = plugins.shared().stopAsked();
    boolean isReplayed =
        workers.await(
            CompletableFuture.anyOf(rooms.restorer.whenReplayed(), stopAsked), REPLAY_WAIT);
    if (stopAsked.isDone()) {
      throw new CancellationException();
    }
    if (!isReplayed) {
      LOG.warn("Some matches are still replaying; the node starts without them");
    }
    workers.await(rooms.restorer.start(), RESUME_WAIT);
    links.roomClient.start();
    if (isReplayed) {
      workers.await(rooms.restorer.whenIdle(), WRITE_OFF_WAIT);
    }
  }

  /** Follows the last thing that a plugin has held the boot for. */
  void onPluginsStarted() {
    links.status.update(status -> status.setStarted(true));
  }

  void becomeReady() {
    runtime.ticks.start();
    beat();
    links.flush();
    admin.enter(NodeControl.State.READY);
    runtime.services.topics().raise(new Event.Ready());
    bootServices.start();
    rooms.redelivery.deliverAll();
    if (conf.does(Conf.Role.GAME)) {
      recorders
          .shared()
          .ifPresent(
              journal ->
                  TakeoverWarmUp.start(
                      links.mesh,
                      new ReplayWarmUp(journal, rooms.kinds, machine.clock()),
                      machine.replays()));
    }
  }

  /** Rooms and requests get most of the time that is left, and services the rest. */
  void drain(Supplier<Duration> timeLeft) {
    stopTakingOver();
    if (conf.cluster() != null) {
      links.status.update(status -> status.setDraining(true));
      workers.await(mover.moveAll(), timeLeft.get().dividedBy(2));
    }
    workers.await(rooms.registry.stop(), timeLeft.get().dividedBy(4));
    CompletableFuture<Void> drained = runtime.gateway.drain();
    if (!workers.await(drained, timeLeft.get().multipliedBy(3).dividedBy(5))) {
      runtime.gateway.abandon();
      workers.await(drained, timeLeft.get().dividedBy(10));
    }
  }

  private void stopTakingOver() {
    failover.stop();
    workers.await(rooms.guard.close(), UNMARK_WAIT);
    bootServices.stop();
    tasks.forEach(PeriodicTask::stop);
    rooms.clocks.stop();
    Optional.ofNullable(rooms.archiver).ifPresent(RecordArchiver::stop);
  }

  void stopServices(Supplier<Duration> timeLeft) {
    stopTakingOver();
    if (!links.ownership.lease.isHeld()) {
      // Paused services would never get to their stop, and may have been replaced.
      runner.revokeServices();
    }
    catalog.loaded().forEach(plugin -> runner.stop(plugin, timeLeft.get()));
    for (Generation plugin : plugins.inStopOrder()) {
      keyedServices.withdraw(plugin);
      runner.stop(plugin, timeLeft.get());
    }
    runner.stop(runtime.core, timeLeft.get());
  }
}
