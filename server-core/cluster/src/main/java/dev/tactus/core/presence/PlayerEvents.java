package dev.tactus.core.presence;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.service.Event;
import dev.tactus.core.link.Capabilities;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Topics;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a gate's events to the nodes whose services listen for them, and to no others. */
public final class PlayerEvents {
  private static final RpcMethod<News, Boolean> RAISE =
      RpcMethod.reliable("player event", News.class);

  /** {@code audiences} are as {@link Topics#audienceOf} names them. */
  private record News(
      String kind,
      @Nullable Player player,
      @Nullable Connection connection,
      Set<String> audiences) {
    Event event() {
      return switch (kind) {
        case "PlayerOnline" -> new Event.PlayerOnline(requireNonNull(player));
        case "PlayerResync" -> new Event.PlayerResync(requireNonNull(player));
        case "PlayerOffline" -> new Event.PlayerOffline(requireNonNull(player));
        default -> new Event.ConnectionClosed(requireNonNull(connection));
      };
    }
  }

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Topics topics;
  private final PlayerPushes pushes;

  public PlayerEvents(Mesh mesh, Capabilities capabilities, Topics topics, PlayerPushes pushes) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.topics = topics;
    this.pushes = pushes;
    mesh.on(RAISE, this::deliver);
  }

  /** A connection, or none, as the value of a player's key. */
  static String valueOf(@Nullable Connection connection) {
    return connection == null
        ? ""
        : connection.id() + " " + connection.address() + " " + connection.listener();
  }

  /** Says that the connection which a lost gate has left in a player's key is closed. */
  public void raiseClosed(Player player, Owner session) {
    String[] parts = session.value().split(" ", 3);
    if (parts.length == 3) {
      raise(
          new Event.ConnectionClosed(new Connection(Long.parseLong(parts[0]), parts[2], parts[1])),
          player);
    }
  }

  public void raise(Event event, @Nullable Player player) {
    String kind = event.getClass().getSimpleName();
    Connection connection =
        event instanceof Event.ConnectionClosed closed ? closed.connection() : null;
    Map<Integer, Set<String>> byNode = new TreeMap<>();
    for (String audience : capabilities.namesOf(Capability.PLAYER_EVENT)) {
      if (audience.startsWith(kind + " ")) {
        nodesOf(audience, audience.substring(kind.length() + 1), player, connection)
            .forEach(node -> byNode.computeIfAbsent(node, first -> new TreeSet<>()).add(audience));
      }
    }
    byNode.forEach(
        (node, audiences) -> {
          News news = new News(kind, player, connection, audiences);
          // Here it must be in the mailboxes before the player's next request is.
          if (node == mesh.self) {
            deliver(node, news);
          } else {
            mesh.tell(node, RAISE, news);
          }
        });
  }

  /**
   * Of a group on many nodes, those hear who get the connection's requests, before a login and
   * after.
   */
  private Stream<Integer> nodesOf(
      String audience, String group, @Nullable Player player, @Nullable Connection connection) {
    Stream<Integer> listening =
        capabilities.holdersOf(Capability.PLAYER_EVENT, audience).stream()
            .map(Capabilities.Holder::node);
    List<Integer> homes =
        Stream.concat(
                Stream.ofNullable(player).map(one -> (long) one.id().hashCode()),
                Stream.ofNullable(connection).map(Connection::id))
            .map(asker -> capabilities.pick(Capability.NAME, group, asker))
            .filter(Objects::nonNull)
            .map(Capabilities.Holder::node)
            .toList();
    return homes.isEmpty() ? listening : listening.filter(homes::contains);
  }

  private void deliver(int gate, News news) {
    Event event = news.event();
    if (event instanceof Event.PlayerOnline || event instanceof Event.PlayerResync) {
      pushes.onSeenAt(requireNonNull(news.player()), gate);
    }
    topics.raise(
        event,
        cell -> news.audiences().contains(Topics.audienceOf(event.getClass(), cell.group())));
  }
}
