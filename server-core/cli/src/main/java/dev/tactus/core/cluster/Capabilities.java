package dev.tactus.core.cluster;

import dev.tactus.api.NodeInfo;
import dev.tactus.core.config.Conf;
import dev.tactus.core.service.Capability;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes have which names, routes, topics and kinds. Each node tells its own to every other,
 * so a lookup is local, and what a node offered goes with its link. Safe on any thread.
 */
public final class Capabilities implements Mesh.Watcher {
  /** How long something is awaited back after its node has gone. */
  private static final Duration VACANCY = Duration.ofMinutes(1);

  private static final RpcMethod<Advert, Boolean> ADVERTISE =
      RpcMethod.of("advertise", Advert.class);

  private record Advert(Capability offer, String name, long handle, boolean isOffered) {}

  private record Key(Capability offer, String name) {}

  public record Holder(int node, long handle) {}

  private final Mesh mesh;
  private final Map<Key, List<Holder>> holders = new ConcurrentHashMap<>();
  private final Map<Key, Long> awaitedUntil = new ConcurrentHashMap<>();
  private final Set<String> loginGates = ConcurrentHashMap.newKeySet();

  public Capabilities(Mesh mesh) {
    this.mesh = mesh;
    mesh.hear(ADVERTISE, this::take);
    mesh.watch(this);
  }

  synchronized void advertise(Capability offer, String name, long handle, boolean isOffered) {
    Advert advert = new Advert(offer, name, handle, isOffered);
    take(mesh.self, advert);
    mesh.tellOthers(ADVERTISE, advert);
  }

  private synchronized void take(int node, Advert advert) {
    Key key = new Key(advert.offer(), advert.name());
    Holder holder = new Holder(node, advert.handle());
    if (advert.isOffered()) {
      holders.put(
          key, Stream.concat(holdersOf(key).stream(), Stream.of(holder)).distinct().toList());
      awaitedUntil.remove(key);
      if (key.offer() == Capability.LOGIN_GATE) {
        loginGates.add(key.name());
      }
    } else {
      withdraw(key, holder::equals, mesh.isDraining(node));
    }
  }

  private void withdraw(Key key, Predicate<Holder> which, boolean mayReturn) {
    List<Holder> before = holdersOf(key);
    List<Holder> rest = before.stream().filter(which.negate()).toList();
    if (!rest.isEmpty()) {
      holders.put(key, rest);
      return;
    }
    if (mayReturn && key.offer().isMissed && !before.isEmpty()) {
      awaitedUntil.put(key, mesh.clock.nanos() + VACANCY.toNanos());
    }
    holders.remove(key);
  }

  @Override
  public synchronized void onUp(NodeInfo node) {
    holders.forEach(
        (key, all) ->
            all.stream()
                .filter(holder -> holder.node() == mesh.self)
                .forEach(
                    own ->
                        mesh.tell(
                            node.id(),
                            ADVERTISE,
                            new Advert(key.offer(), key.name(), own.handle(), true))));
  }

  @Override
  public synchronized void onDown(NodeInfo node) {
    awaitedUntil.values().removeIf(until -> until < mesh.clock.nanos());
    holders.keySet().forEach(key -> withdraw(key, holder -> holder.node() == node.id(), true));
  }

  private List<Holder> holdersOf(Key key) {
    return holders.getOrDefault(key, List.of());
  }

  public List<Holder> holdersOf(Capability offer, String name) {
    return holdersOf(new Key(offer, name));
  }

  public List<Integer> nodesWith(Capability offer, String name) {
    return holdersOf(offer, name).stream().map(Holder::node).distinct().sorted().toList();
  }

  /** Whether nobody has it, but a node that has just gone did. */
  public boolean isAwaited(Capability offer, String name) {
    return awaitedUntil.getOrDefault(new Key(offer, name), Long.MIN_VALUE) > mesh.clock.nanos();
  }

  /** The login gates that there are, or that are awaited back. */
  public synchronized List<String> loginGates() {
    loginGates.removeIf(
        name ->
            holdersOf(Capability.LOGIN_GATE, name).isEmpty()
                && !isAwaited(Capability.LOGIN_GATE, name));
    return loginGates.stream().sorted().toList();
  }

  /**
   * Picks the same holder for the same asker, on a game node if there is one, and there the newest.
   */
  public @Nullable Holder pick(List<Holder> among, long asker) {
    if (among.size() <= 1) {
      return among.isEmpty() ? null : among.get(0);
    }
    List<Integer> nodes = among.stream().map(Holder::node).toList();
    List<Integer> games = nodes.stream().filter(node -> mesh.has(node, Conf.Role.GAME)).toList();
    return among.get(nodes.lastIndexOf(Mesh.spread(games.isEmpty() ? nodes : games, asker)));
  }
}
