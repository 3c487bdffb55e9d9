package dev.tactus.core.presence;

import dev.tactus.api.Player;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.link.WireValues;
import dev.tactus.core.packet.PlayerStatus;
import dev.tactus.core.session.Presence;
import dev.tactus.core.session.Session;
import dev.tactus.core.session.Sessions;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The players whose gate this node is. It tells the nodes that follow them of each change. */
public final class GateSessions implements Presence.Listener {
  private static final RpcMethod<PlayerStatus, Boolean> FOLLOW =
      RpcMethod.reliable("follow", PlayerStatus.class);

  /** One player, from when the table names this gate until it no longer does. */
  static final class Entry {
    volatile Owner owner;
    volatile Supplier<CompletionStage<?>> replace;
    private final Set<Integer> followers = new TreeSet<>();

    Entry(Owner owner, Supplier<CompletionStage<?>> replace) {
      this.owner = owner;
      this.replace = replace;
    }
  }

  final Sessions sessions;
  final Map<Player, Entry> entries = new ConcurrentHashMap<>();

  private final Mesh mesh;

  public GateSessions(Mesh mesh, Sessions sessions) {
    this.mesh = mesh;
    this.sessions = sessions;
    mesh.on(FOLLOW, this::onFollow);
    sessions.listen(this);
  }

  void add(Player player, Owner own, Supplier<CompletionStage<?>> replace) {
    entries.computeIfAbsent(player, first -> new Entry(own, replace)).owner = own;
  }

  /** Asks a gate to describe a player now and at each change, or to stop that. */
  static void setFollowing(Mesh mesh, int gate, Player player, boolean follows) {
    mesh.tell(
        gate,
        FOLLOW,
        PlayerStatus.newBuilder().setPlayer(player.id()).setHasEnded(!follows).build());
  }

  private void onFollow(int node, PlayerStatus asked) {
    Player player = new Player(asked.getPlayer());
    Entry entry = entries.get(player);
    if (entry != null) {
      synchronized (entry) {
        entry.followers.remove(node);
        if (!asked.getHasEnded()) {
          addFollower(player, node);
        }
      }
    } else if (!asked.getHasEnded()) {
      mesh.tell(node, FollowedPlayers.STATUS, asked);
    }
  }

  void addFollower(Player player, int node) {
    tell(player, false, followers -> followers.add(node) ? List.of(node) : List.of());
  }

  @Override
  public void onChanged(Player player) {
    tell(player, false, followers -> followers);
  }

  @Override
  public void onSessionEnded(Player player) {
    // The player may be at another gate by now, which only the table knows for sure.
  }

  /** Call once the table has shown that the player is at no other gate. */
  void tellEnded(Player player) {
    tell(player, true, followers -> followers);
  }

  /** A login that is under way has no session yet. Its followers hear when that begins. */
  private void tell(
      Player player, boolean hasEnded, Function<Set<Integer>, Collection<Integer>> whom) {
    Entry entry = entries.get(player);
    if (entry == null) {
      return;
    }
    synchronized (entry) {
      Collection<Integer> nodes = whom.apply(entry.followers);
      Session session = sessions.find(player);
      PlayerStatus.Builder status =
          PlayerStatus.newBuilder()
              .setPlayer(player.id())
              .setRank(entry.owner.epoch())
              .setHasEnded(hasEnded);
      if (session != null) {
        status
            .setAttachment(session.attachment())
            .setRoundTripMillis(session.roundTripMillis())
            .setTakesDeltas(session.takesDeltas())
            .setTakesDatagrams(session.takesDatagrams());
        Optional.ofNullable(session.connection()).map(WireValues::of).ifPresent(status::setClient);
      }
      if (session != null || hasEnded) {
        nodes.forEach(node -> mesh.tell(node, FollowedPlayers.STATUS, status.build()));
      }
    }
  }

  /**
   * The player has left this gate. A follower who asked too late to hear of that must look again.
   */
  void remove(Player player) {
    Entry entry = entries.remove(player);
    if (entry != null) {
      synchronized (entry) {
        entry.followers.forEach(
            node ->
                mesh.tell(
                    node,
                    FollowedPlayers.STATUS,
                    PlayerStatus.newBuilder().setPlayer(player.id()).build()));
      }
    }
  }
}
