package dev.tactus.core.presence;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Connection;
import dev.tactus.api.NodeInfo;
import dev.tactus.api.Player;
import dev.tactus.core.link.LocalStatus;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.link.WireValues;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.packet.PlayerStatus;
import dev.tactus.core.service.Stages;
import dev.tactus.core.session.Presence;
import dev.tactus.core.session.PushTarget;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The players that this node's rooms and services follow, as their gates have last described them.
 */
public final class FollowedPlayers implements Presence, Mesh.Watcher {
  static final RpcMethod<PlayerStatus, Boolean> STATUS =
      RpcMethod.reliable("player status", PlayerStatus.class);

  /**
   * The attachment of a player who is connected, says the table, at a gate that has yet to answer.
   */
  private static final long UNDESCRIBED = -1;

  /** How long a join or a restore waits for a gate to describe a player. */
  private static final Duration GATE_WAIT = Duration.ofSeconds(1);

  /** A session at some gate. The later of two has the higher rank. */
  record RemoteSession(
      Player player,
      int gate,
      long rank,
      long attachment,
      int roundTripMillis,
      boolean takesDeltas,
      boolean takesDatagrams,
      @Nullable Connection connection)
      implements PushTarget {
    RemoteSession away() {
      return new RemoteSession(player, gate, rank, AWAY, roundTripMillis, false, false, null);
    }
  }

  /** One subscription in the table, and how many have a use for it. */
  private static final class Hold {
    final CompletableFuture<Void> known = new CompletableFuture<>();
    int count;
    boolean outlivesNode;
  }

  private static final class Entry {
    final Map<String, Hold> holds = new HashMap<>(2);
    volatile @Nullable RemoteSession session;
    long rank;
    CompletableFuture<Void> described = completedFuture(null);
  }

  private final Mesh mesh;
  private final Ownership ownership;
  private final Duration resumeWindow;
  private final Map<Player, Entry> entries = new ConcurrentHashMap<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final AtomicLong lastVersion = new AtomicLong();

  public FollowedPlayers(Mesh mesh, Ownership ownership, Duration resumeWindow) {
    this.mesh = mesh;
    this.ownership = ownership;
    this.resumeWindow = resumeWindow;
    mesh.on(STATUS, this::onStatus);
    mesh.watch(this);
  }

  @Override
  public void listen(Listener listener) {
    listeners.add(listener);
  }

  @Override
  public @Nullable RemoteSession find(Player player) {
    Entry entry = entries.get(player);
    return entry == null ? null : entry.session;
  }

  public Set<Integer> gatesOf(Collection<Player> players) {
    return players.stream()
        .map(this::find)
        .filter(Objects::nonNull)
        .map(RemoteSession::gate)
        .collect(Collectors.toSet());
  }

  @Override
  public CompletionStage<?> follow(Player player) {
    return hold(player, Subscribers.node(mesh.self));
  }

  @Override
  public void unfollow(Player player) {
    release(player, Subscribers.node(mesh.self), false);
  }

  /** Subscribes to the player in the table, and completes once {@link #find} knows of them. */
  CompletionStage<?> hold(Player player, String subscriber) {
    Hold hold;
    synchronized (this) {
      hold =
          entries
              .computeIfAbsent(player, first -> new Entry())
              .holds
              .computeIfAbsent(subscriber, first -> new Hold());
      if (hold.count++ > 0) {
        return hold.known;
      }
    }
    long version = nextVersion();
    Stages.forward(
        ownership
            .untilAnswered(
                () ->
                    isHeld(player, subscriber)
                        ? ownership.table.subscribe(Keys.player(player), subscriber, version)
                        : completedFuture(Optional.<Owner>empty()))
            .thenCompose(
                owner -> owner.map(gate -> locate(player, gate)).orElse(completedFuture(null))),
        hold.known);
    return hold.known;
  }

  /** {@code goesOn} leaves the subscription in the table, for a room's next owner. */
  synchronized void release(Player player, String subscriber, boolean goesOn) {
    Entry entry = requireNonNull(entries.get(player));
    Hold hold = requireNonNull(entry.holds.get(subscriber));
    hold.outlivesNode |= goesOn;
    if (--hold.count > 0) {
      return;
    }
    entry.holds.remove(subscriber);
    if (!hold.outlivesNode) {
      unsubscribe(player, subscriber);
    }
    if (entry.holds.isEmpty()) {
      entries.remove(player);
      entry.described.complete(null);
      Optional.ofNullable(entry.session)
          .ifPresent(session -> GateSessions.setFollowing(mesh, session.gate(), player, false));
    }
  }

  synchronized boolean isHeld(Player player, String subscriber) {
    return entries.containsKey(player) && entries.get(player).holds.containsKey(subscriber);
  }

  /** Takes a subscription out of the table, unless this node has a use for it. */
  synchronized void unsubscribe(Player player, String subscriber) {
    long version = nextVersion();
    if (!isHeld(player, subscriber)) {
      ownership.untilAnswered(
          () -> ownership.table.unsubscribe(Keys.player(player), subscriber, version));
    }
  }

  /**
   * Versions follow the wall clock, so that they also rise from one of a room's owners to the next.
   */
  private long nextVersion() {
    return lastVersion.updateAndGet(
        last -> Math.max(last + 1, ChronoUnit.MICROS.between(Instant.EPOCH, mesh.clock.now())));
  }

  /** Follows the player at the gate that the table names, if that is news. */
  private synchronized CompletionStage<Void> locate(Player player, Owner owner) {
    Entry entry = entries.get(player);
    if (entry == null) {
      return completedFuture(null);
    }
    int gate = LocalStatus.serverIdOf(owner.node());
    RemoteSession known = entry.session;
    if (owner.epoch() > entry.rank && (known == null || known.gate() != gate)) {
      boolean isConnected =
          !owner.value().isEmpty()
              && !mesh.nodes.isLost(gate)
              && !mesh.nodes.isBarred(owner.node());
      RemoteSession listed =
          new RemoteSession(
              player,
              gate,
              owner.epoch(),
              isConnected ? UNDESCRIBED : PushTarget.AWAY,
              0,
              false,
              false,
              null);
      entry.session = listed;
      ownership.checkUpOn(owner);
      entry.rank = owner.epoch();
      entry.described =
          mesh.nodes.isLinked(gate) ? new CompletableFuture<>() : completedFuture(null);
      GateSessions.setFollowing(mesh, gate, player, true);
      if (mesh.nodes.isLost(gate)) {
        expireLater(listed);
      }
    }
    return Stages.doneOrAfter(entry.described, mesh.clock, GATE_WAIT);
  }

  private void onStatus(int gate, PlayerStatus status) {
    Player player = new Player(status.getPlayer());
    Entry entry = entries.get(player);
    if (entry == null) {
      if (status.getRank() != 0 && !status.getHasEnded()) {
        onUnwanted(gate, player);
      }
    } else if (status.getRank() == 0) {
      relocate(player, gate, entry);
    } else {
      RemoteSession told =
          new RemoteSession(
              player,
              gate,
              status.getRank(),
              status.getAttachment(),
              status.getRoundTripMillis(),
              status.getTakesDeltas(),
              status.getTakesDatagrams(),
              status.hasClient() ? WireValues.connectionOf(status.getClient()) : null);
      // The table may know of a claim before the gate that has made it does.
      change(
          player,
          known ->
              status.getRank() >= entry.rank
                  || (known != null && known.gate() == gate && !status.getHasEnded()),
          status.getHasEnded() ? null : told,
          status.getRank());
      if (!status.getHasEnded() && told.attachment() == PushTarget.AWAY) {
        lookElsewhereLater(told, entry);
      }
    }
  }

  /** The gate has read a subscription that an earlier run of this node has left in the table. */
  private synchronized void onUnwanted(int gate, Player player) {
    if (!entries.containsKey(player)) {
      GateSessions.setFollowing(mesh, gate, player, false);
      unsubscribe(player, Subscribers.node(mesh.self));
    }
  }

  /**
   * The gate has no such session: it has ended, moved to another gate, or was lost in a restart.
   */
  private void relocate(Player player, int gate, Entry entry) {
    RemoteSession asked = entry.session;
    if (asked == null || asked.gate() != gate) {
      return;
    }
    ownership
        .awaitOwnerOf(Keys.player(player))
        .thenAccept(
            owner -> {
              if (owner.isEmpty() && asked.connection() != null) {
                change(player, asked::equals, null, 0);
              } else if (owner.isEmpty() || LocalStatus.serverIdOf(owner.get().node()) == gate) {
                drop(asked);
              } else {
                followToNewGate(player, owner.get(), entry);
              }
            });
  }

  private void followToNewGate(Player player, Owner owner, Entry entry) {
    CompletableFuture<Void> earlier = entry.described;
    locate(player, owner)
        .thenRun(
            () -> {
              earlier.complete(null);
              // If the new gate is cut off, the rooms hear only the table's word.
              RemoteSession now = find(player);
              if (now != null && now.attachment() == UNDESCRIBED) {
                listeners.forEach(listener -> listener.onChanged(player));
              }
            });
  }

  /** A gate that is cut off can't say that the player has come back at it, but the table can. */
  private void lookElsewhereLater(RemoteSession away, Entry entry) {
    Player player = away.player();
    mesh.clock.after(
        resumeWindow.dividedBy(2),
        () -> {
          if (isSame(find(player), away)) {
            ownership
                .ownerOf(Keys.player(player))
                .thenAccept(
                    owner ->
                        owner
                            .filter(gate -> LocalStatus.serverIdOf(gate.node()) != away.gate())
                            .ifPresent(gate -> followToNewGate(player, gate, entry)));
          }
        });
  }

  /** The player is away, and has the usual time to come back at any gate. */
  private void drop(RemoteSession session) {
    change(session.player(), session::equals, session.away(), 0);
    expireLater(session.away());
  }

  private void expireLater(RemoteSession away) {
    Entry entry = entries.get(away.player());
    RemoteSession current = entry == null ? null : entry.session;
    // A session that has come back and dropped again is an equal value, but another object.
    if (away.equals(current)) {
      mesh.clock.after(
          resumeWindow, () -> change(away.player(), known -> isSame(known, current), null, 0));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(@Nullable RemoteSession one, @Nullable RemoteSession other) {
    return one == other;
  }

  /**
   * Puts {@code next} in place of the known session if that passes the test, and tells the
   * listeners.
   */
  private void change(
      Player player,
      Predicate<@Nullable RemoteSession> test,
      @Nullable RemoteSession next,
      long rank) {
    Entry entry;
    synchronized (this) {
      entry = entries.get(player);
      if (entry == null || !test.test(entry.session)) {
        return;
      }
      entry.session = next;
      entry.rank = Math.max(entry.rank, rank);
    }
    entry.described.complete(null);
    listeners.forEach(
        next == null
            ? listener -> listener.onSessionEnded(player)
            : listener -> listener.onChanged(player));
  }

  List<RemoteSession> sessionsAt(int gate) {
    return entries.values().stream()
        .map(entry -> entry.session)
        .filter(session -> session != null && session.gate() == gate)
        .toList();
  }

  /** A gate that is only cut off changes nothing here, so its players keep their seats. */
  @Override
  public void onLost(int gate) {
    sessionsAt(gate).forEach(this::drop);
  }

  @Override
  public void onUp(NodeInfo gate) {
    sessionsAt(gate.id())
        .forEach(session -> GateSessions.setFollowing(mesh, gate.id(), session.player(), true));
  }
}
