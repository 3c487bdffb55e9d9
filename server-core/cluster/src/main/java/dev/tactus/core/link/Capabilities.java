package dev.tactus.core.link;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.NodeInfo;
import dev.tactus.core.config.Conf;
import dev.tactus.core.service.Capability;
import dev.tactus.core.value.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes have which names, routes, topics and kinds. Each node tells its own to every other,
 * so a lookup is local, and what a node had goes with its link. Safe on any thread.
 */
public final class Capabilities implements Mesh.Watcher {
  /** How long something is awaited back after its node has gone. */
  private static final Duration VACANCY = Duration.ofMinutes(1);

  private static final RpcMethod<Advert[], Boolean> ADVERTISE =
      RpcMethod.of("advertise", Advert[].class);

  private record Advert(Capability capability, String name, long handle, boolean isOffered) {}

  public record Holder(int node, long handle) {}

  /**
   * One capability's holders by name, and the names that are awaited back, with their deadlines.
   */
  private record Table(Map<String, List<Holder>> holders, Map<String, Long> awaited) {}

  private final Mesh mesh;
  private final Map<Capability, Table> tables = new EnumMap<>(Capability.class);

  public Capabilities(Mesh mesh) {
    this.mesh = mesh;
    Stream.of(Capability.values())
        .forEach(
            one ->
                tables.put(one, new Table(new ConcurrentHashMap<>(), new ConcurrentHashMap<>())));
    mesh.on(ADVERTISE, (node, adverts) -> Stream.of(adverts).forEach(advert -> take(node, advert)));
    mesh.watch(this);
  }

  private Table tableOf(Capability capability) {
    return requireNonNull(tables.get(capability));
  }

  public synchronized void advertise(
      Capability capability, String name, long handle, boolean isOffered) {
    Advert advert = new Advert(capability, name, handle, isOffered);
    take(mesh.self, advert);
    mesh.tellOthers(ADVERTISE, new Advert[] {advert});
  }

  private synchronized void take(int node, Advert advert) {
    Table table = tableOf(advert.capability());
    Holder holder = new Holder(node, advert.handle());
    if (advert.isOffered()) {
      table
          .holders()
          .merge(
              advert.name(),
              List.of(holder),
              (known, one) -> known.contains(holder) ? known : Lists.concat(known, one));
      table.awaited().remove(advert.name());
    } else {
      withdraw(advert.capability(), advert.name(), holder::equals, mesh.nodes.isDraining(node));
    }
  }

  private void withdraw(
      Capability capability, String name, Predicate<Holder> which, boolean mayReturn) {
    Table table = tableOf(capability);
    table
        .holders()
        .computeIfPresent(
            name,
            (same, known) -> {
              List<Holder> rest = Lists.withoutOrNull(known, which);
              if (rest == null && mayReturn && capability.isAwaited) {
                table.awaited().put(name, mesh.clock.nanos() + VACANCY.toNanos());
              }
              return rest;
            });
  }

  @Override
  public synchronized void onUp(NodeInfo node) {
    if (mesh.nodes.withRole(Conf.Role.GAME).equals(List.of(node.id()))) {
      // The first game node has yet to start its services.
      tableOf(Capability.LOGIN_GATE)
          .awaited()
          .replaceAll((name, until) -> mesh.clock.nanos() + VACANCY.toNanos());
    }
    List<Advert> own = new ArrayList<>();
    for (Capability capability : Capability.values()) {
      tableOf(capability)
          .holders()
          .forEach(
              (name, all) ->
                  all.stream()
                      .filter(holder -> holder.node() == mesh.self)
                      .forEach(
                          holder -> own.add(new Advert(capability, name, holder.handle(), true))));
    }
    mesh.tell(node.id(), ADVERTISE, own.toArray(Advert[]::new));
  }

  @Override
  public synchronized void onDown(NodeInfo node) {
    tables.forEach(
        (capability, table) -> {
          table.awaited().keySet().removeIf(name -> !isAwaited(capability, name));
          table
              .holders()
              .keySet()
              .forEach(
                  name -> withdraw(capability, name, holder -> holder.node() == node.id(), true));
        });
  }

  public List<Holder> holdersOf(Capability capability, String name) {
    return tableOf(capability).holders().getOrDefault(name, List.of());
  }

  public List<Integer> nodesWith(Capability capability, String name) {
    return holdersOf(capability, name).stream().map(Holder::node).distinct().sorted().toList();
  }

  /**
   * Whether nobody has it, but a node that has just gone did. A login gate is awaited for as long
   * as no game node is up, or an outage would let everyone in.
   */
  public boolean isAwaited(Capability capability, String name) {
    Long until = tableOf(capability).awaited().get(name);
    return until != null
        && (until > mesh.clock.nanos()
            || (capability == Capability.LOGIN_GATE
                && mesh.nodes.withRole(Conf.Role.GAME).isEmpty()));
  }

  /** The names that some node has, or that are awaited back, in order. */
  public List<String> namesOf(Capability capability) {
    Table table = tableOf(capability);
    return Stream.concat(
            table.awaited().keySet().stream().filter(name -> isAwaited(capability, name)),
            table.holders().keySet().stream())
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Picks the same holder for the same asker, on a game node if there is one, and there the newest.
   */
  public @Nullable Holder pick(Capability capability, String name, long asker) {
    List<Holder> all = holdersOf(capability, name);
    if (all.isEmpty()) {
      return null;
    }
    if (all.size() == 1 && !mesh.nodes.isRefused(all.get(0).node())) {
      return all.get(0);
    }
    List<Holder> among =
        all.stream().filter(holder -> !mesh.nodes.isRefused(holder.node())).toList();
    List<Integer> nodes = among.stream().map(Holder::node).toList();
    List<Integer> games =
        nodes.stream().filter(node -> mesh.nodes.has(node, Conf.Role.GAME)).toList();
    return among.isEmpty()
        ? null
        : among.get(nodes.lastIndexOf(Nodes.pick(games.isEmpty() ? nodes : games, asker)));
  }
}
