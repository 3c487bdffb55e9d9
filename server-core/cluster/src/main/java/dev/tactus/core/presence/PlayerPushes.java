package dev.tactus.core.presence;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Player;
import dev.tactus.core.link.LocalStatus;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.link.WireValues;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.packet.Push;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.Session;
import dev.tactus.core.session.Sessions;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes services' pushes to players at other gates. It remembers for a while where it has seen a
 * player, and otherwise asks the table. A gate sends back what it has no session for.
 */
public final class PlayerPushes {
  private static final RpcMethod<Push, Boolean> PUSH = RpcMethod.reliable("push", Push.class);
  private static final RpcMethod<Push, Boolean> RETURNED =
      RpcMethod.reliable("push returned", Push.class);
  private static final Duration MEMORY = Duration.ofMinutes(1);
  private static final int MOST_WAITING = 100_000;

  private final Mesh mesh;
  private final Ownership ownership;
  private final Sessions sessions;

  // An entry is forgotten at the second turn of these two, unless it has been seen again.
  private volatile Map<Player, Integer> recent = new ConcurrentHashMap<>();
  private volatile Map<Player, Integer> older = new ConcurrentHashMap<>();

  private final Map<Player, List<Push>> waiting = new HashMap<>();
  private int waitingCount;

  public PlayerPushes(Mesh mesh, Ownership ownership, Sessions sessions) {
    this.mesh = mesh;
    this.ownership = ownership;
    this.sessions = sessions;
    mesh.on(PUSH, this::deliver);
    mesh.on(RETURNED, this::onReturned);
    mesh.clock.repeat(
        MEMORY,
        () -> {
          older = recent;
          recent = new ConcurrentHashMap<>();
        });
  }

  public void onSeenAt(Player player, int gate) {
    recent.put(player, gate);
  }

  void sendToAllAt(int gate, PushMessage push) {
    mesh.tell(gate, PUSH, WireValues.of(push).build());
  }

  void send(Player player, PushMessage push) {
    send(player, WireValues.of(push).addPlayers(player.id()).build(), null);
  }

  private synchronized void send(Player player, Push push, @Nullable Integer refusedBy) {
    Integer gate = recent.getOrDefault(player, older.get(player));
    boolean isLooking = waiting.containsKey(player);
    if (!isLooking && gate != null && !gate.equals(refusedBy) && mesh.nodes.isLinked(gate)) {
      mesh.tell(gate, PUSH, push);
    } else if (waitingCount < MOST_WAITING) {
      waitingCount++;
      waiting.computeIfAbsent(player, first -> new ArrayList<>(1)).add(push);
      if (!isLooking) {
        ownership.awaitOwnerOf(Keys.player(player)).thenAccept(owner -> onFound(player, owner));
      }
    }
  }

  private synchronized void onFound(Player player, Optional<Owner> owner) {
    List<Push> pushes = requireNonNull(waiting.remove(player));
    waitingCount -= pushes.size();
    older.remove(player);
    recent.remove(player);
    owner
        .map(found -> LocalStatus.serverIdOf(found.node()))
        .filter(gate -> !mesh.nodes.isLost(gate))
        .ifPresent(
            gate -> {
              recent.put(player, gate);
              pushes.forEach(push -> mesh.tell(gate, PUSH, push));
            });
  }

  private void onReturned(int gate, Push push) {
    send(new Player(push.getPlayers(0)), push.toBuilder().setWasReturned(true).build(), gate);
  }

  private void deliver(int from, Push push) {
    if (push.getPlayersCount() == 0) {
      sessions.pushToAll(WireValues.messageOf(push));
      return;
    }
    Session session = sessions.find(new Player(push.getPlayers(0)));
    if (session != null) {
      session.push(WireValues.messageOf(push));
    } else if (!push.getWasReturned()) {
      mesh.tell(from, RETURNED, push);
    }
  }
}
