package dev.tactus.core.boot;

import com.google.protobuf.ByteString;
import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.config.Conf;
import dev.tactus.core.link.Capabilities;
import dev.tactus.core.link.LocalStatus;
import dev.tactus.core.link.Membership;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.Signer;
import dev.tactus.core.net.EventLoops;
import dev.tactus.core.ownership.LocalOwnerTable;
import dev.tactus.core.ownership.NodeLease;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.routing.KeyedRoutes;
import dev.tactus.core.routing.Placement;
import dev.tactus.core.routing.RoomClient;
import dev.tactus.core.routing.RoomRoutes;
import dev.tactus.core.routing.ServiceClient;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.SerialExecutor;
import dev.tactus.core.service.Workers;
import dev.tactus.core.store.Stores;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.value.Entropy;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.Placer;
import dev.tactus.spi.cluster.SharedJournal;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires what lies beneath a node's services: its links, its lease, and its routes to keys. */
final class MeshWiring {
  private static final int HEARTBEATS_A_LEASE = 3;
  private static final Duration MEETING_WAIT = Duration.ofSeconds(3);
  private static final Duration MEETING_POLL = Duration.ofMillis(20);
  private static final Duration RETIRE_WAIT = Duration.ofSeconds(2);
  private static final Logger LOG = LoggerFactory.getLogger("cluster");

  final LocalStatus status;
  final Mesh mesh;
  final Capabilities capabilities;
  final Ownership ownership;
  final Placement placement;
  final RoomRoutes roomRoutes;
  final RoomClient roomClient;
  final ServiceClient serviceClient;

  private final Workers workers;
  private final @Nullable Membership membership;

  MeshWiring(
      Conf conf,
      Machine machine,
      EventLoops loops,
      Plugins plugins,
      Stores stores,
      Recorders recorders)
      throws IOException {
    ClusterConf cluster = conf.cluster();
    Optional<SharedJournal> shared = recorders.shared();
    workers = machine.workers();
    // A lone node's name draws nothing from a test's seed, which then decides only what games see.
    status =
        new LocalStatus(
            conf, cluster == null ? new Entropy(new SecureRandom()) : machine.entropy());
    mesh =
        new Mesh(
            conf, machine.clock(), status, new SerialExecutor(workers, "messages to this node"));
    capabilities = new Capabilities(mesh);
    OwnerTable table =
        shared.isPresent()
            ? shared.get().ownerTable()
            : new LocalOwnerTable(mesh.self, recorders.journal());
    NodeLease lease =
        new NodeLease(
            table,
            mesh,
            status,
            cluster == null
                ? ""
                : HexFormat.of()
                    .formatHex(
                        new Signer(cluster.secret())
                            .sign("cluster", ByteString.EMPTY)
                            .toByteArray()),
            shared.isPresent()
                ? status.heartbeat().multipliedBy(HEARTBEATS_A_LEASE)
                : Durations.FOREVER,
            node -> {
              shared.ifPresent(journal -> journal.join(node));
              stores.fence().writeAs(node);
            });
    ownership = new Ownership(table, lease, mesh);
    placement = new Placement(mesh, capabilities, () -> plugins.extensions(Placer.class));
    roomRoutes = new RoomRoutes(mesh, ownership);
    roomClient =
        new RoomClient(mesh, ownership, placement, roomRoutes, conf.limits().requestTimeout());
    serviceClient =
        new ServiceClient(
            mesh,
            capabilities,
            new KeyedRoutes(mesh, capabilities, ownership, plugins::hasKeyedService),
            cluster == null);
    membership =
        cluster == null
            ? null
            : new Membership(
                cluster, mesh, status, machine.network().apply(cluster, loops), machine.entropy());
  }

  /**
   * Waits, for as long as it takes, until a mgr has registered this node and it has its lease.
   * Until the first of these its id may be another's, so it takes nothing in the table.
   *
   * @throws IOException if it is refused
   * @throws CancellationException if the node is asked to stop first
   */
  void join(CompletableFuture<?> stopAsked) throws IOException {
    if (membership != null) {
      awaitUnless(stopAsked, membership.start());
    }
    awaitUnless(stopAsked, ownership.lease.acquire());
    long deadline = mesh.clock.nanos() + MEETING_WAIT.toNanos();
    while (membership != null && !membership.hasMetEveryone() && mesh.clock.nanos() < deadline) {
      workers.await(new CompletableFuture<>(), MEETING_POLL);
    }
    flush();
  }

  private void awaitUnless(CompletableFuture<?> stopAsked, CompletableFuture<?> step)
      throws IOException {
    workers.await(CompletableFuture.anyOf(step, stopAsked), Durations.FOREVER);
    if (!step.isDone()) {
      throw new CancellationException();
    }
    Throwable failure = step.handle((value, thrown) -> thrown).join();
    if (failure != null) {
      throw new IOException(Failures.unwrap(failure).getMessage(), failure);
    }
  }

  /** Has the other nodes know all that this one offers, and this one what they do. */
  void flush() {
    workers.await(mesh.flush(mesh.nodes.linked()), MEETING_WAIT);
  }

  /** Follows the stop of the last service. What this node still owns then fails over at once. */
  void leave() {
    CompletableFuture<Void> retired = ownership.lease.retire().toCompletableFuture();
    if (!workers.await(retired, RETIRE_WAIT) || retired.isCompletedExceptionally()) {
      LOG.warn("The journal can't be reached, so this node's lease is left to run out");
    }
    if (membership != null) {
      membership.close();
    }
  }
}
