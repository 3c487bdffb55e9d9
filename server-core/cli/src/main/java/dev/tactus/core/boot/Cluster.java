package dev.tactus.core.boot;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.service.Service;
import dev.tactus.core.admin.Peers;
import dev.tactus.core.cluster.Capabilities;
import dev.tactus.core.cluster.ClusterParts;
import dev.tactus.core.cluster.Liveness;
import dev.tactus.core.cluster.LocalStatus;
import dev.tactus.core.cluster.Membership;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.PeriodicTask;
import dev.tactus.core.cluster.Placement;
import dev.tactus.core.cluster.RemoteMessaging;
import dev.tactus.core.cluster.Signer;
import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.config.Conf;
import dev.tactus.core.journal.Build;
import dev.tactus.core.match.Kind;
import dev.tactus.core.net.EventLoops;
import dev.tactus.core.net.NodeNetwork;
import dev.tactus.core.plugin.Archive;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.Host;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.plugin.SharedBuilds;
import dev.tactus.core.plugin.Singletons;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.room.Failover;
import dev.tactus.core.room.FarRooms;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.session.FarSessions;
import dev.tactus.core.session.Gateway;
import dev.tactus.core.session.Relay;
import dev.tactus.core.session.RoomRouter;
import dev.tactus.spi.cluster.Placer;
import dev.tactus.spi.cluster.SharedJournal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's part in a cluster. With a shared journal and no section {@code cluster}, it is a cluster
 * of one, which opens no port.
 */
public final class Cluster implements Peers {
  private static final Logger LOG = LoggerFactory.getLogger("cluster");
  private static final Duration MEETING_WAIT = Duration.ofSeconds(3);
  private static final Duration GLANCE = Duration.ofMillis(20);

  private final Conf conf;
  private final Machine machine;
  private final Mesh mesh;
  private final Plugins plugins;
  private final Liveness liveness;
  private final FarRooms rooms;
  private final Singletons singletons;
  private final PeriodicTask publishing;
  private final @Nullable Membership membership;
  private final @Nullable SharedBuilds builds;

  /** Wires the parts, before any service starts. */
  Cluster(
      Node node,
      Machine machine,
      SharedJournal journal,
      LocalStatus localStatus,
      EventLoops loops,
      Gateway gateway,
      RoomRouter ownSeats,
      PluginScope core) {
    Host host = node.host();
    this.conf = host.conf();
    this.machine = machine;
    this.mesh = host.mesh();
    this.plugins = node.plugins();
    this.liveness = new Liveness(mesh, localStatus, journal.directory(), machine.disk());
    journal.join(liveness.self);

    ClusterConf section = conf.cluster();
    this.membership =
        section == null
            ? null
            : new Membership(
                section,
                mesh,
                localStatus,
                new NodeNetwork(section, loops, machine.disk()),
                machine.entropy(),
                liveness::onVanished);
    this.builds =
        section == null
            ? null
            : new SharedBuilds(plugins, journal.directory(), new Signer(section.secret()));

    Capabilities capabilities = new Capabilities(mesh);
    host.services()
        .join(
            new RemoteMessaging(mesh, capabilities, host.services()),
            RemoteMessaging.firstNumber(mesh));
    ClusterParts parts =
        new ClusterParts(
            mesh,
            capabilities,
            new Placement(mesh, () -> plugins.extensions(Placer.class)),
            liveness,
            journal,
            machine.disk());
    Relay relay =
        new Relay(
            mesh,
            capabilities,
            gateway,
            ownSeats,
            host.services().launch(core, "relay", cell -> new Service() {}));
    Kinds kinds =
        opening -> {
          fetch(opening.getBuild());
          return node.archive().kindOf(opening);
        };
    this.rooms =
        new FarRooms(host.rooms(), parts, relay, core.values(), host.revival(kinds), this::fetch);
    FarSessions.join(mesh, capabilities, gateway, rooms.seats());
    this.singletons = new Singletons(parts, plugins, host);
    this.publishing =
        new PeriodicTask(
            "share this node's builds",
            mesh.clock,
            machine.disk(),
            () -> {
              publish(node.archive());
              return localStatus.heartbeat();
            });
  }

  private void fetch(Build build) {
    if (builds != null) {
      builds.fetch(build);
    }
  }

  /** Again and again, since Redis may come back without them. */
  private void publish(Archive archive) throws IOException {
    if (builds != null) {
      for (Build build : archive.buildsInUse()) {
        builds.publish(build);
      }
    }
  }

  /**
   * Waits, for as long as it takes, until a mgr has registered this node. Until then its id may be
   * another's, so it takes nothing in the directory.
   *
   * @throws CancellationException if the node is asked to stop first
   */
  void join() throws IOException {
    if (membership != null) {
      CompletableFuture<?> registered = membership.start();
      CompletableFuture.anyOf(registered, plugins.commons().stopAsked()).join();
      if (!registered.isDone()) {
        throw new CancellationException();
      }
    }
    liveness.start();
    if (conf.does(Conf.Role.GAME)) {
      publishing.start().join();
    }
    meetEveryone();
  }

  private void meetEveryone() {
    long deadline = mesh.clock.nanos() + MEETING_WAIT.toNanos();
    while (membership != null && !membership.hasMetEveryone() && mesh.clock.nanos() < deadline) {
      machine.workers().await(new CompletableFuture<>(), GLANCE);
    }
    settle();
  }

  /** Has the other nodes know all that this one offers, and this one what they do. */
  void settle() {
    machine.workers().await(mesh.settle(mesh.linked()), MEETING_WAIT);
  }

  /**
   * Puts a new generation's builds where others can find them, before any room runs on it. It
   * blocks.
   */
  void share(Generation plugin) {
    try {
      for (Kind kind :
          builds != null && conf.does(Conf.Role.GAME) ? plugin.kinds() : List.<Kind>of()) {
        requireNonNull(builds).publish(kind.build());
      }
    } catch (IOException away) {
      throw new UncheckedIOException(away);
    }
  }

  boolean runsSingletons(Generation plugin) {
    return singletons.startHere(plugin);
  }

  /** Follows the start of the plugins. */
  void start() {
    if (conf.does(Conf.Role.GAME)) {
      singletons.start();
    }
    rooms.start(machine.workers());
  }

  /** Follows the last thing that a plugin has held the boot for. */
  void onPluginsStarted() {
    if (membership != null) {
      membership.onPluginsStarted();
    }
  }

  @Override
  public CompletableFuture<Void> drain() {
    setDraining(true);
    // Rooms that were placed here before the others heard may still arrive.
    return rooms
        .adoptions()
        .handOverAll()
        .thenCompose(moved -> mesh.settle(mesh.linked()))
        .thenCompose(heard -> rooms.adoptions().handOverAll());
  }

  @Override
  public void setDraining(boolean draining) {
    if (membership != null) {
      membership.setDraining(draining);
    }
  }

  @Override
  public Failover adoptions() {
    return rooms.adoptions();
  }

  /** From now on this node takes nothing over. */
  void retire() {
    singletons.stop();
    rooms.stop();
    publishing.stop();
  }

  /** Follows the stop of the last service. */
  void leave() {
    retire();
    try {
      liveness.stop();
    } catch (IOException away) {
      LOG.warn("This node's lease is left to run out: {}", away.getMessage());
    }
    if (membership != null) {
      membership.close();
    }
  }
}
