package dev.tactus.core.presence;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Event;
import dev.tactus.core.config.Conf;
import dev.tactus.core.link.Capabilities;
import dev.tactus.core.link.LocalStatus;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.core.session.LoginGates;
import dev.tactus.core.session.PlayerAdmin;
import dev.tactus.core.session.Presence;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.Session;
import dev.tactus.core.session.SessionDirectory;
import dev.tactus.core.session.SessionLifecycle;
import dev.tactus.spi.admin.PlayerControl;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A gate's way to the sessions of a cluster. It logs players in by claiming their keys. */
public final class GateDirectory implements SessionDirectory, Presence.Listener {
  static final RpcMethod<Kick, Boolean> KICK = RpcMethod.reliable("kick", Kick.class);
  static final RpcMethod<Player, PlayerControl.Online[]> DESCRIBE =
      RpcMethod.of("describe player", Player.class, PlayerControl.Online[].class);

  static final RpcMethod<Player, Boolean> RESYNC = RpcMethod.of("resync", Player.class);

  private static final RpcMethod<Replaced, Boolean> REPLACED =
      RpcMethod.reliable("replaced", Replaced.class);
  private static final RpcMethod<Player, Boolean> RESULTS =
      RpcMethod.reliable("deliver results", Player.class);
  private static final int CLAIM_ATTEMPTS = 5;

  record Kick(Player player, String reason) {}

  private record Replaced(Player player, long rank) {}

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Ownership ownership;
  private final GateSessions local;
  private final GateRooms rooms;
  private final PlayerEvents events;
  private final PlayerPushes pushes;

  /** A player's login, exit and replacement each take several steps, which must not mix. */
  private final KeyedQueue<Player> queue = new KeyedQueue<>();

  public GateDirectory(
      Mesh mesh,
      Capabilities capabilities,
      Ownership ownership,
      GateSessions local,
      GateRooms rooms,
      PlayerEvents events,
      PlayerPushes pushes) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.ownership = ownership;
    this.local = local;
    this.rooms = rooms;
    this.events = events;
    this.pushes = pushes;
    mesh.on(
        REPLACED,
        (gate, news) -> queue.add(news.player(), () -> replaceBelow(news.player(), news.rank())));
    local.sessions.listen(this);
  }

  @Override
  public CompletionStage<?> enter(
      Player player,
      Connection connection,
      Function<Boolean, CompletionStage<?>> begin,
      Supplier<CompletionStage<?>> replace) {
    Function<Optional<Owner>, CompletionStage<Void>> logIn =
        before ->
            claim(player, before, connection, CLAIM_ATTEMPTS)
                .thenAccept(own -> local.add(player, own, replace))
                .thenCompose(added -> meetSubscribers(player))
                .thenCompose(met -> begin.apply(before.isPresent()))
                .thenRun(() -> rooms.confirm(player));
    return queue.add(player, () -> ownership.ownerOf(Keys.player(player)).thenCompose(logIn));
  }

  /** Of two logins at once, the one that loses the race tries again, and so replaces the other. */
  private CompletionStage<Owner> claim(
      Player player, Optional<Owner> from, Connection connection, int attempts) {
    return ownership
        .claim(Keys.player(player), from.orElse(null), PlayerEvents.valueOf(connection))
        .thenCompose(
            now -> {
              if (now.equals(from) || now.filter(this::isThisGate).isEmpty()) {
                return attempts > 1
                    ? claim(player, now, connection, attempts - 1)
                    : failedFuture(Failures.moving());
              }
              if (from.isPresent() && !isThisGate(from.get())) {
                int other = LocalStatus.serverIdOf(from.get().node());
                mesh.tell(other, REPLACED, new Replaced(player, now.get().epoch()));
              }
              return completedFuture(now.get());
            });
  }

  private boolean isThisGate(Owner owner) {
    return LocalStatus.serverIdOf(owner.node()) == mesh.self;
  }

  /** It follows the claim, so whoever subscribes later is told of this gate by the table. */
  private CompletionStage<?> meetSubscribers(Player player) {
    return ownership
        .untilAnswered(() -> ownership.table.subscribers(Keys.player(player)))
        .thenCompose(
            names -> {
              Subscribers.nodesAmong(names.keySet())
                  .forEach(node -> local.addFollower(player, node));
              return rooms.expect(player, Subscribers.placesAmong(names.keySet()));
            });
  }

  private CompletionStage<Void> replaceBelow(Player player, long rank) {
    GateSessions.Entry entry = local.entries.get(player);
    return entry == null || entry.owner.epoch() >= rank
        ? completedFuture(null)
        : entry.replace.get().thenRun(() -> forget(player));
  }

  private void forget(Player player) {
    local.remove(player);
    rooms.forget(player);
  }

  @Override
  public void exit(Player player) {
    queue.add(player, () -> release(player));
  }

  private CompletionStage<Void> release(Player player) {
    GateSessions.Entry entry = local.entries.get(player);
    if (entry == null || local.sessions.find(player) != null) {
      return completedFuture(null);
    }
    return ownership
        .release(Keys.player(player), entry.owner)
        .thenAccept(
            other -> {
              if (other.isEmpty()) {
                local.tellEnded(player);
              }
              forget(player);
              if (other.isEmpty()) {
                events.raise(new Event.PlayerOffline(player), player);
              }
            });
  }

  /** The table has the connection, so that services hear of its close even if this gate dies. */
  @Override
  public void onChanged(Player player) {
    GateSessions.Entry entry = local.entries.get(player);
    Session session = local.sessions.find(player);
    if (entry != null
        && session != null
        && !entry.owner.value().equals(PlayerEvents.valueOf(session.connection()))) {
      // The caller holds the session's lock.
      mesh.clock.after(Duration.ZERO, () -> reclaim(player));
    }
  }

  @Override
  public void onSessionEnded(Player player) {}

  /**
   * The node has a new name, under which it must own its players, or they would be taken for gone.
   */
  public void reclaimAll() {
    local.entries.keySet().forEach(this::reclaim);
  }

  private void reclaim(Player player) {
    queue.add(
        player,
        () -> {
          GateSessions.Entry entry = local.entries.get(player);
          return entry == null ? completedFuture(null) : reclaim(player, entry, entry.owner);
        });
  }

  private CompletionStage<Void> reclaim(
      Player player, GateSessions.Entry entry, @Nullable Owner from) {
    Session session = local.sessions.find(player);
    if (session == null) {
      return completedFuture(null);
    }
    return ownership
        .claim(Keys.player(player), from, PlayerEvents.valueOf(session.connection()))
        .thenCompose(
            now -> {
              if (now.isEmpty()) {
                return from == null ? completedFuture(null) : reclaim(player, entry, null);
              }
              if (!isThisGate(now.get())) {
                return replaceBelow(player, Long.MAX_VALUE);
              }
              entry.owner = now.get();
              if (from != null) {
                return completedFuture(null);
              }
              // The cluster had given the session up, and has pushed nothing to it since.
              mesh.tell(mesh.self, RESYNC, player);
              events.raise(new Event.PlayerOnline(player), player);
              local.onChanged(player);
              return meetSubscribers(player).thenRun(() -> rooms.confirm(player));
            });
  }

  @Override
  public CompletionStage<Boolean> isOnline(Player player) {
    return ownership.ownerOf(Keys.player(player)).thenApply(Optional::isPresent);
  }

  @Override
  public CompletionStage<Optional<PlayerControl.Online>> describeElsewhere(Player player) {
    return ownership
        .ownerOf(Keys.player(player))
        .thenCompose(
            owner ->
                owner.isEmpty()
                    ? completedFuture(Optional.empty())
                    : describe(player, LocalStatus.serverIdOf(owner.get().node())));
  }

  private CompletionStage<Optional<PlayerControl.Online>> describe(Player player, int gate) {
    PlayerControl.Online[] ifSilent = {new PlayerControl.Online(player, gate, null, 0, List.of())};
    return mesh.survey(List.of(gate), DESCRIBE, player)
        .thenApply(answers -> Stream.of(answers.getOrDefault(gate, ifSilent)).findAny());
  }

  @Override
  public void raise(Event event, @Nullable Player player) {
    events.raise(event, player);
  }

  @Override
  public void pushElsewhere(Player player, PushMessage push) {
    pushes.send(player, push);
  }

  @Override
  public void pushToAllElsewhere(PushMessage push) {
    otherGates().forEach(gate -> pushes.sendToAllAt(gate, push));
  }

  /** Every gate is told, since any may have a login of the player's under way. */
  @Override
  public void kickElsewhere(Player player, String reason) {
    otherGates().forEach(gate -> mesh.tell(gate, KICK, new Kick(player, reason)));
  }

  @Override
  public void deliverResultsElsewhere(Player player) {
    ownership
        .awaitOwnerOf(Keys.player(player))
        .thenAccept(
            owner ->
                owner
                    .map(gate -> LocalStatus.serverIdOf(gate.node()))
                    .filter(gate -> gate != mesh.self && !mesh.nodes.isLost(gate))
                    .ifPresent(gate -> mesh.tell(gate, RESULTS, player)));
  }

  private Stream<Integer> otherGates() {
    return mesh.nodes.withRole(Conf.Role.GATE).stream().filter(gate -> gate != mesh.self);
  }

  @Override
  public List<LoginGates.Gate> loginGates(Player player) {
    if (!mesh.nodes.hasOpened()) {
      // Nobody knows yet which login gates there will be.
      throw new TactusException(503, "starting", "The server is starting. Try again soon.");
    }
    return capabilities.namesOf(Capability.LOGIN_GATE).stream()
        .flatMap(name -> loginGatesNamed(name, player))
        .toList();
  }

  /**
   * All that one node has under the name, which services of one type share, as all Lua services do.
   */
  private Stream<LoginGates.Gate> loginGatesNamed(String name, Player player) {
    String method = name.substring(name.lastIndexOf(' ') + 1);
    Capabilities.Holder home =
        capabilities.pick(Capability.LOGIN_GATE, name, player.id().hashCode());
    // A login gate whose service is on its way to another node keeps players out meanwhile.
    return home == null
        ? Stream.of(new LoginGates.Gate(0, method))
        : capabilities.holdersOf(Capability.LOGIN_GATE, name).stream()
            .filter(holder -> holder.node() == home.node())
            .map(holder -> new LoginGates.Gate(holder.handle(), method));
  }

  @Override
  public boolean hasLoginNode() {
    return mesh.nodes.withRole(Conf.Role.LOGIN).stream()
        .anyMatch(node -> !mesh.nodes.isDraining(node));
  }

  /** Serves what other nodes ask of this gate's sessions. */
  public void serve(SessionLifecycle lifecycle, PlayerAdmin admin) {
    mesh.on(KICK, (from, kick) -> lifecycle.kick(kick.player(), kick.reason()));
    mesh.on(RESYNC, (from, player) -> lifecycle.resync(player));
    mesh.on(RESULTS, (from, player) -> lifecycle.results.deliver(player));
    mesh.answer(
        DESCRIBE,
        player ->
            completedFuture(admin.sessionOf(player).stream().toArray(PlayerControl.Online[]::new)));
    mesh.watch(
        new Mesh.Watcher() {
          @Override
          public void onGap(int node) {
            lifecycle.resyncAll();
          }
        });
  }
}
