package dev.tactus.core.link;

import dev.tactus.api.NodeInfo;
import dev.tactus.core.config.Conf;
import dev.tactus.core.packet.Status;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What this node knows of the nodes that it has links to, and of itself. Safe on any thread. */
public final class Nodes {
  private static final long BARRED_MEMORY = Duration.ofHours(1).toNanos();

  final Map<Integer, NodeLink> links = new ConcurrentHashMap<>();
  final Set<Integer> lost = ConcurrentHashMap.newKeySet();

  /** The process that each node was at its last link. */
  final Map<Integer, Long> runs = new ConcurrentHashMap<>();

  private final LocalStatus local;
  private final Map<String, Long> barredAt = new ConcurrentHashMap<>();
  private volatile boolean hasOpened;

  Nodes(LocalStatus local) {
    this.local = local;
  }

  @Nullable Status statusOf(int node) {
    NodeLink link = links.get(node);
    if (link != null) {
      return link.status;
    }
    return node == local.get().getId() ? local.get() : null;
  }

  private boolean is(int node, Predicate<Status> test) {
    Status status = statusOf(node);
    return status != null && test.test(status);
  }

  /** This node's id among them, in order. */
  public List<Integer> linked() {
    return Stream.concat(Stream.of(local.get().getId()), links.keySet().stream()).sorted().toList();
  }

  public boolean isLinked(int node) {
    return statusOf(node) != null;
  }

  /** Whether this very incarnation is linked, and still has its lease as far as is known. */
  public boolean isLinked(String incarnation) {
    return !isBarred(incarnation)
        && is(
            LocalStatus.serverIdOf(incarnation),
            status -> status.getIncarnation().equals(incarnation));
  }

  /** Whether there is a link, and it keeps up. */
  public boolean isClear(int node) {
    NodeLink link = links.get(node);
    return link == null ? isLinked(node) : !link.channel.isCongested();
  }

  /** Whether there is a link, or has been one to a node that may only be cut off. */
  public boolean isKnown(int node) {
    return isLinked(node) || (runs.containsKey(node) && !isLost(node));
  }

  /** Whether it has let a quick question wait, and has not been heard from since. */
  public boolean isSlow(int node) {
    return Optional.ofNullable(links.get(node)).filter(link -> link.isSlow).isPresent();
  }

  /** See {@link Mesh.Watcher#onLost}. */
  public boolean isLost(int node) {
    return lost.contains(node);
  }

  public boolean isBarred(String incarnation) {
    return barredAt.containsKey(incarnation);
  }

  /** Returns whether that is news. */
  boolean noteBarred(String incarnation, long now) {
    boolean isNews = barredAt.put(incarnation, now) == null;
    if (isNews) {
      barredAt.values().removeIf(since -> now - since > BARRED_MEMORY);
    }
    return isNews;
  }

  /** A gate that can't reach the journal still carries play, so only game nodes are refused. */
  boolean isRefused(Status node) {
    return isBarred(node.getIncarnation()) && node.getRolesList().contains(Conf.Role.GAME.word());
  }

  boolean isRefused(int node) {
    return is(node, this::isRefused);
  }

  public boolean has(int node, Conf.Role role) {
    return is(node, status -> status.getRolesList().contains(role.word()));
  }

  public List<Integer> withRole(Conf.Role role) {
    return linked().stream().filter(node -> has(node, role)).toList();
  }

  public boolean isDraining(int node) {
    return is(node, Status::getDraining);
  }

  /** Those of these nodes that have started, and are neither draining nor paused. */
  public List<Integer> available(List<Integer> among) {
    return among.stream()
        .filter(
            node ->
                is(
                    node,
                    status ->
                        status.getStarted()
                            && !status.getDraining()
                            && !status.getPaused()
                            && !isRefused(status)))
        .toList();
  }

  /** The available game nodes, but for this one. */
  public List<Integer> otherGameNodes() {
    return available(withRole(Conf.Role.GAME)).stream()
        .filter(node -> node != local.get().getId())
        .toList();
  }

  /** The available ones, or else all. */
  public List<Integer> preferAvailable(List<Integer> among) {
    return orAll(available(among), among);
  }

  /** Those that are not slow to answer, or else all. */
  public List<Integer> preferQuick(List<Integer> among) {
    return orAll(among.stream().filter(node -> !isSlow(node)).toList(), among);
  }

  private static List<Integer> orAll(List<Integer> some, List<Integer> all) {
    return some.isEmpty() ? all : some;
  }

  /** Whether there has been a moment with game nodes, all of which had started their plugins. */
  public boolean hasOpened() {
    if (!hasOpened) {
      List<Integer> games = withRole(Conf.Role.GAME);
      if (!games.isEmpty() && games.stream().allMatch(node -> is(node, Status::getStarted))) {
        hasOpened = true;
      }
    }
    return hasOpened;
  }

  public List<NodeInfo> describeAll() {
    return linked().stream()
        .map(this::statusOf)
        .filter(Objects::nonNull)
        .map(Nodes::describe)
        .toList();
  }

  static NodeInfo describe(Status status) {
    return new NodeInfo(
        status.getId(),
        status.getTag(),
        List.copyOf(status.getRolesList()),
        status.getAddress(),
        status.getBuildsMap(),
        status.getLoad(),
        status.getRooms(),
        status.getPlayers(),
        status.getDraining(),
        status.getBeat());
  }

  /**
   * Rendezvous hashing: every node picks the same one, and when one goes only its own share moves.
   */
  public static int pick(List<Integer> among, long thing) {
    return Collections.max(among, Comparator.comparingLong(node -> mix(mix(thing) + node)));
  }

  /** MurmurHash3's finaliser. */
  private static long mix(long value) {
    long mixed = (value ^ value >>> 33) * 0xff51afd7ed558ccdL;
    mixed = (mixed ^ mixed >>> 33) * 0xc4ceb9fe1a85ec53L;
    return mixed ^ mixed >>> 33;
  }
}
