package dev.tactus.core.cluster;

import com.google.protobuf.ByteString;
import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.config.Conf;
import dev.tactus.core.net.NodeChannel;
import dev.tactus.core.net.NodeNetwork;
import dev.tactus.core.packet.Roster;
import dev.tactus.core.packet.Status;
import dev.tactus.core.timer.Throttle;
import dev.tactus.core.value.Entropy;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * Makes and keeps the mesh's links. A node dials each listed mgr, and each node that a mgr
 * announces. Of two nodes, the link is the trunk that the higher id has dialled; one dialled the
 * other way is a knock, which says "I am alive, at this address" and is closed. Safe on any thread.
 */
public final class Membership {
  private static final RpcMethod<Status, Boolean> BEAT = RpcMethod.of("beat", Status.class);
  private static final RpcMethod<Roster, Boolean> ROSTER = RpcMethod.of("roster", Roster.class);
  private static final Duration LONGEST_CHECK = Duration.ofSeconds(1);

  /** Whoever has seen one handshake can try guesses at leisure. */
  private static final int SHORTEST_SAFE_SECRET = 16;

  private final ClusterConf conf;
  private final Mesh mesh;
  private final LocalStatus localStatus;
  private final NodeNetwork trunks;
  private final Signer secret;
  private final Entropy entropy;
  private final Dialer dialer;
  private final Throttle strangerWarnings;
  private final CompletableFuture<Roster> registered = new CompletableFuture<>();

  /** The listed mgrs that may yet register this node, or say that its id is another's. */
  private final Set<String> undecided = ConcurrentHashMap.newKeySet();

  private volatile boolean closed;

  /**
   * {@code onVanished} hears of a node that is surely dead, since nothing listens at its address.
   */
  public Membership(
      ClusterConf conf,
      Mesh mesh,
      LocalStatus localStatus,
      NodeNetwork trunks,
      Entropy entropy,
      Consumer<Status> onVanished) {
    this.conf = conf;
    this.mesh = mesh;
    this.localStatus = localStatus;
    this.trunks = trunks;
    this.secret = new Signer(conf.secret());
    this.entropy = entropy;
    this.dialer = new Dialer(mesh, this::dial, onVanished);
    this.strangerWarnings = new Throttle(mesh.clock, Duration.ofSeconds(1));
    mesh.hear(BEAT, this::onBeat);
    mesh.hear(ROSTER, this::onRoster);
    undecided.addAll(conf.mgr());
  }

  /** Opens the port and dials. The stage completes once a mgr has registered this node. */
  public CompletableFuture<?> start() throws IOException {
    if (conf.secret().length() < SHORTEST_SAFE_SECRET) {
      Mesh.LOG.warn(
          "cluster.secret is short enough to guess; `openssl rand -hex 32` makes a good one");
    }
    synchronized (this) { // No node is answered before this one knows its own address.
      String address = trunks.listen(trunk -> handshake(trunk, null));
      localStatus.beat(status -> status.setAddress(address));
    }
    conf.mgr().forEach(dialer::keepDialling);
    mesh.clock.repeat(conf.heartbeat(), () -> beat(same -> {}));
    Duration check = Collections.min(List.of(conf.heartbeat().dividedBy(4), LONGEST_CHECK));
    mesh.clock.repeat(
        check, () -> mesh.links.values().forEach(one -> one.check(mesh.clock.nanos(), check)));
    announce();
    return registered;
  }

  /** Whether there is a link to each node that was there when this one registered. */
  public boolean hasMetEveryone() {
    return registered.join().getAddressesMap().keySet().stream().allMatch(mesh::isLinked);
  }

  public void setDraining(boolean draining) {
    beat(status -> status.setDraining(draining));
  }

  public void onPluginsStarted() {
    beat(status -> status.setStarted(true));
  }

  private void onBeat(int from, Status status) {
    Optional.ofNullable(mesh.links.get(from)).ifPresent(known -> known.status = status);
    mesh.noteIfOpen();
  }

  private synchronized void beat(Consumer<Status.Builder> change) {
    mesh.tellOthers(BEAT, localStatus.beat(change));
    mesh.noteIfOpen();
    announce();
  }

  /** A mgr's list is just its own links, so it has no state to lose. */
  private void announce() {
    if (mesh.has(mesh.self, Conf.Role.MGR)) {
      Roster.Builder roster = Roster.newBuilder();
      mesh.nodes().forEach(node -> roster.putAddresses(node.id(), node.address()));
      mesh.tellOthers(ROSTER, roster.build());
      if (undecided.isEmpty()) {
        registered.complete(roster.build());
      }
    }
  }

  /** A mgr registers itself only when no other can, or two nodes with one id would both run. */
  private synchronized void ruleOut(Dialer.Attempt attempt) {
    if (undecided.remove(attempt.address())) {
      announce();
    }
  }

  private void onRoster(int mgr, Roster roster) {
    roster.getAddressesMap().forEach(dialer::dial);
    if (registered.complete(roster)) {
      Mesh.LOG.info("Registered with the mgr {}", mgr);
    }
  }

  private void dial(Dialer.Attempt attempt) {
    if (!closed) {
      trunks.dial(
          attempt.address(),
          trunk -> handshake(trunk, attempt),
          (cause, isRefused) -> {
            attempt.onFailure(cause, isRefused);
            ruleOut(attempt);
          });
    }
  }

  /** {@code attempt} is null if the other node has dialled. */
  private Handshake handshake(NodeChannel trunk, Dialer.@Nullable Attempt attempt) {
    ByteString challenge = ByteString.copyFrom(entropy.bytes(Handshake.CHALLENGE_BYTES));
    return new Handshake(
        trunk,
        attempt != null,
        secret,
        challenge,
        new Handshake.Host() {
          @Override
          public Status status() {
            return localStatus.status();
          }

          @Override
          public String admit(Status other, NodeChannel same, Runnable greet) {
            String objection = Membership.this.admit(other, trunk, attempt != null, greet);
            if (attempt != null && objection.isEmpty()) {
              attempt.onReached(other.getId());
              if (other.getId() == mesh.self
                  || !other.getRolesList().contains(Conf.Role.MGR.word())) {
                ruleOut(attempt);
              }
            }
            return objection;
          }

          @Override
          public void onFailure(String cause, Handshake.Failure failure) {
            if (attempt != null) {
              attempt.onFailure(cause, false);
              if (failure != Handshake.Failure.RIVAL) {
                ruleOut(attempt);
              }
            } else if (strangerWarnings.tryPass()) {
              Mesh.LOG
                  .atLevel(failure == Handshake.Failure.BROKEN ? Level.INFO : Level.WARN)
                  .log("No link with the node at {}: {}", trunk.remoteAddress(), cause);
            }
          }
        });
  }

  private synchronized String admit(
      Status other, NodeChannel trunk, boolean hasDialled, Runnable greet) {
    Status known = mesh.statusOf(other.getId());
    if (known != null && known.getRun() != other.getRun()) {
      return "the server id %d is repeated: the nodes at %s and %s both have it"
          .formatted(other.getId(), known.getAddress(), other.getAddress());
    }
    greet.run();
    boolean isKnock = hasDialled == (mesh.self < other.getId());
    if (known == null && !isKnock && !closed) {
      link(other, trunk);
    } else {
      trunk.close();
      if (!hasDialled) {
        dialer.answerKnock(other.getId(), other.getAddress());
      }
    }
    return "";
  }

  private void link(Status other, NodeChannel trunk) {
    NodeLink neighbour = new NodeLink(other, trunk, mesh, this::onLost);
    trunk.accept(neighbour);
    mesh.links.put(neighbour.id, neighbour);
    Mesh.LOG.info(
        "Node {} is up, at {}, as {}", neighbour.id, other.getAddress(), other.getRolesList());
    neighbour.tell(BEAT, localStatus.status());
    mesh.watchers.forEach(watcher -> watcher.onUp(Mesh.describe(other)));
    announce();
  }

  private synchronized void onLost(NodeLink neighbour) {
    mesh.links.remove(neighbour.id);
    if (!closed) {
      mesh.watchers.forEach(watcher -> watcher.onDown(Mesh.describe(neighbour.status)));
      dialer.redial(neighbour.status);
    }
  }

  /**
   * The port closes first, which is how the others know at once that this node is gone for good.
   */
  public void close() {
    closed = true;
    trunks.stopAccepting();
    mesh.links.values().forEach(neighbour -> neighbour.trunk.close());
  }
}
