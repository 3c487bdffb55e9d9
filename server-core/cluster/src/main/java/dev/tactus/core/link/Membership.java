package dev.tactus.core.link;

import com.google.protobuf.ByteString;
import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.config.Conf;
import dev.tactus.core.link.Handshake.Objection;
import dev.tactus.core.packet.Roster;
import dev.tactus.core.packet.Status;
import dev.tactus.core.timer.Throttle;
import dev.tactus.core.value.Entropy;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * Makes and keeps the mesh's links. A node dials each listed mgr, and each node that a mgr
 * announces. Of two nodes, the one with the higher id makes the link. If the other dials, it only
 * asks to be dialled back. Safe on any thread.
 */
public final class Membership {
  private static final RpcMethod<Status, Boolean> BEAT = RpcMethod.of("beat", Status.class);
  private static final RpcMethod<Roster, Boolean> ROSTER = RpcMethod.of("roster", Roster.class);
  private static final Duration LONGEST_CHECK = Duration.ofSeconds(1);

  private final ClusterConf conf;
  private final Mesh mesh;
  private final LocalStatus localStatus;
  private final NodeNetwork network;
  private final Signer secret;
  private final Entropy entropy;
  private final Dialer dialer;
  private final Throttle strangerWarnings;
  private final CompletableFuture<Roster> registered = new CompletableFuture<>();

  /** The listed mgrs that may yet register this node, or say that its id is another's. */
  private final Set<String> undecided = ConcurrentHashMap.newKeySet();

  /** The nodes that have a link, or whose last link's watchers are still being told of its end. */
  private final Set<Integer> occupied = ConcurrentHashMap.newKeySet();

  /** By server id: the run of the last node that asked for it while its holder still answered. */
  private final Map<Integer, Long> rivals = new ConcurrentHashMap<>();

  /** Why this node can't join, if a mgr has refused it for good. */
  private volatile @Nullable String refusal;

  private volatile boolean closed;

  public Membership(
      ClusterConf conf, Mesh mesh, LocalStatus localStatus, NodeNetwork network, Entropy entropy) {
    this.conf = conf;
    this.mesh = mesh;
    this.localStatus = localStatus;
    this.network = network;
    this.secret = new Signer(conf.secret());
    this.entropy = entropy;
    this.dialer = new Dialer(mesh, this::dial);
    this.strangerWarnings = new Throttle(mesh.clock, Duration.ofSeconds(1));
    localStatus.listen(
        status ->
            mesh.tellOthers(BEAT, status.toBuilder().setLinks(mesh.nodes.links.size()).build()));
    mesh.on(BEAT, this::onBeat);
    mesh.on(ROSTER, this::onRoster);
    undecided.addAll(conf.mgr());
  }

  /**
   * Opens the port and dials. The stage completes once a mgr has registered this node. It fails if
   * one has refused it for good, and no other can be reached.
   */
  public CompletableFuture<?> start() throws IOException {
    synchronized (localStatus) {
      // No node is answered before this one knows its own address.
      String address = network.listen(channel -> handshake(channel, null));
      localStatus.update(status -> status.setAddress(address));
    }
    conf.mgr().forEach(dialer::keepDialling);

    Duration check = Collections.min(List.of(conf.heartbeat().dividedBy(4), LONGEST_CHECK));
    mesh.clock.repeat(check, () -> mesh.check(check));
    ruleOut("");
    return registered;
  }

  /** Whether there is a link to each node that was there when this one registered. */
  public boolean hasMetEveryone() {
    return registered.join().getAddressesMap().keySet().stream().allMatch(mesh.nodes::isLinked);
  }

  private void onBeat(int from, Status status) {
    Optional.ofNullable(mesh.nodes.links.get(from)).ifPresent(link -> link.status = status);
    boolean unused = mesh.nodes.hasOpened();
    // A node that lacks a link is told the addresses again. Its first beat gives no count.
    if (status.getLinks() > 0 && status.getLinks() < mesh.nodes.links.size()) {
      sendRoster(from);
    }
  }

  /** A mgr's list is just its own links, so it has no state to lose. */
  private void sendRoster(int node) {
    if (isMgr()) {
      mesh.tell(node, ROSTER, roster());
    }
  }

  private Roster roster() {
    Roster.Builder roster = Roster.newBuilder();
    mesh.nodes.describeAll().forEach(node -> roster.putAddresses(node.id(), node.address()));
    return roster.build();
  }

  /** A mgr registers itself only when no other can, or two nodes with one id would both run. */
  private void ruleOut(String mgrAddress) {
    undecided.remove(mgrAddress);
    if (!undecided.isEmpty() || registered.isDone()) {
      return;
    }
    if (refusal != null) {
      registered.completeExceptionally(new IOException(refusal));
    } else if (isMgr()) {
      registered.complete(roster());
    }
  }

  private boolean isMgr() {
    return mesh.nodes.has(mesh.self, Conf.Role.MGR);
  }

  /** Of two mgrs with different secrets, the owner table decides which one may run. */
  private void onDialFailed(String address, String cause, Handshake.Failure failure) {
    if (failure == Handshake.Failure.RIVAL || (failure == Handshake.Failure.STRANGER && !isMgr())) {
      refusal = "No link with the mgr at " + address + ", since " + cause;
    }
    if (failure != Handshake.Failure.DEFERRED) {
      ruleOut(address);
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
      network.dial(
          attempt.address(),
          channel -> handshake(channel, attempt),
          (cause, isRefused) -> {
            attempt.onFailure(cause, isRefused);
            ruleOut(attempt.address());
          });
    }
  }

  /** {@code attempt} is null if the other node has dialled. */
  private Handshake handshake(NodeChannel channel, Dialer.@Nullable Attempt attempt) {
    ByteString challenge = ByteString.copyFrom(entropy.bytes(Handshake.CHALLENGE_BYTES));
    return new Handshake(
        channel,
        attempt != null,
        secret,
        challenge,
        new Handshake.Host() {
          @Override
          public Status status() {
            synchronized (localStatus) {
              return localStatus.get();
            }
          }

          @Override
          public Optional<Objection> admit(Status other, NodeChannel same, Runnable greet) {
            Optional<Objection> objection =
                Membership.this.admit(other, channel, attempt != null, greet);
            if (attempt != null && objection.isEmpty()) {
              attempt.onReached(other.getId());
              if (other.getId() == mesh.self
                  || !other.getRolesList().contains(Conf.Role.MGR.word())) {
                ruleOut(attempt.address());
              }
            }
            return objection;
          }

          @Override
          public void onFailure(String cause, Handshake.Failure failure) {
            if (attempt != null) {
              attempt.onFailure(cause, false);
              onDialFailed(attempt.address(), cause, failure);
            } else if (strangerWarnings.tryPass()) {
              Mesh.LOG
                  .atLevel(failure == Handshake.Failure.BROKEN ? Level.INFO : Level.WARN)
                  .log("No link with the node at {}: {}", channel.remoteAddress(), cause);
            }
          }
        });
  }

  private Optional<Objection> admit(
      Status other, NodeChannel channel, boolean hasDialled, Runnable greet) {
    int id = other.getId();
    Status known = mesh.nodes.statusOf(id);
    if (known != null && known.getRun() != other.getRun()) {
      String why =
          "the server id %d is repeated: the nodes at %s and %s both have it"
              .formatted(id, known.getAddress(), other.getAddress());
      return Optional.of(new Objection(why, id == mesh.self || hasOutlived(id, other.getRun())));
    }
    if (mesh.nodes.isRefused(other)) {
      return Optional.of(
          new Objection("node %d has lost its lease, and must join afresh".formatted(id), false));
    }
    greet.run();
    if (hasDialled == (mesh.self > id) && id != mesh.self && !closed && occupied.add(id)) {
      link(other, channel);
    } else {
      channel.close();
      if (!hasDialled) {
        dialer.dialBack(id, other.getAddress());
      }
    }
    return Optional.empty();
  }

  /**
   * Whether the id's holder has answered since this run first asked for it. Until then the holder
   * may be that same node, whose machine died without closing its link.
   */
  private boolean hasOutlived(int id, long rivalRun) {
    CompletableFuture<?> unused =
        mesh.ask(id, Mesh.ECHO, true).thenRun(() -> rivals.put(id, rivalRun));
    return Objects.equals(rivals.get(id), rivalRun);
  }

  private void link(Status other, NodeChannel channel) {
    int id = other.getId();
    Long lastRun = mesh.nodes.runs.put(id, other.getRun());
    boolean isNewProcess = lastRun != null && lastRun != other.getRun();
    if (isNewProcess) {
      mesh.onLost(id);
    }
    NodeLink link = new NodeLink(other, channel, mesh, this::onClosed, NodeLink.MAX_OPEN_QUESTIONS);
    channel.accept(link);
    mesh.streamTo(id).attach(channel, isNewProcess);
    synchronized (localStatus) {
      // The lock keeps an older status from following a newer one.
      mesh.nodes.links.put(id, link);
      mesh.tell(id, BEAT, localStatus.get());
    }
    mesh.nodes.lost.remove(id);
    Mesh.LOG.info("Node {} is up, at {}, as {}", id, other.getAddress(), other.getRolesList());
    mesh.tellWatchers(watcher -> watcher.onUp(Nodes.describe(other)));
    sendRoster(id);
  }

  private void onClosed(NodeLink link) {
    mesh.nodes.links.remove(link.id);
    mesh.streamTo(link.id).detach();
    if (!closed) {
      mesh.tellWatchers(watcher -> watcher.onDown(Nodes.describe(link.status)));
      if (mesh.nodes.isBarred(link.status.getIncarnation())) {
        mesh.onLost(link.id);
      }
      occupied.remove(link.id);
      dialer.redial(link.status);
    }
  }

  /**
   * The port closes first, which is how the others know at once that this node is gone for good.
   */
  public void close() {
    closed = true;
    network.stopAccepting();
    mesh.nodes.links.values().forEach(link -> link.channel.close());
  }
}
