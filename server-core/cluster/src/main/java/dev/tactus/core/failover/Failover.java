package dev.tactus.core.failover;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.Player;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.Nodes;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.NodeLease;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.InFlight;
import dev.tactus.core.service.Stages;
import dev.tactus.core.store.StoreFence;
import dev.tactus.core.timer.Backoff;
import dev.tactus.core.value.Lists;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Finds new owners for the keys of a barred node. The table gives each such node to one game node
 * to deal with. A node that runs alone recovers in the same way, from its last run.
 */
public final class Failover implements NodeLease.Listener {
  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(1));

  private final Mesh mesh;
  private final Ownership ownership;
  private final OwnerTable table;
  private final StoreFence store;
  private final RoomOwner rooms;
  private final BootServices bootServices;
  private final BiFunction<Player, Owner, CompletionStage<?>> endSession;
  private final Set<String> running = ConcurrentHashMap.newKeySet();
  private final InFlight unclaimedMatches = new InFlight();
  private volatile List<String> assigned = List.of();

  /**
   * {@code endSession} deals with a player whose gate is lost, and completes once their key has
   * left it.
   */
  public Failover(
      Mesh mesh,
      Ownership ownership,
      StoreFence store,
      RoomOwner rooms,
      BootServices bootServices,
      BiFunction<Player, Owner, CompletionStage<?>> endSession) {
    this.mesh = mesh;
    this.ownership = ownership;
    this.table = ownership.table;
    this.store = store;
    this.rooms = rooms;
    this.bootServices = bootServices;
    this.endSession = endSession;
    ownership.lease.listen(this);
  }

  /** Completes once the matches that were waiting for a failover have been claimed. */
  public CompletableFuture<Void> start() {
    rooms.setTakingRooms(true);
    return ownership
        .lease
        .refresh()
        .thenCompose(renewed -> unclaimedMatches.whenIdle())
        .toCompletableFuture();
  }

  /** From now on this node takes nothing over. */
  public void stop() {
    rooms.setTakingRooms(false);
  }

  @Override
  public boolean takesFailovers() {
    return rooms.isTakingRooms() && !mesh.nodes.isDraining(mesh.self);
  }

  @Override
  public void onRenewed(List<String> failovers) {
    assigned = failovers;
    failovers.stream()
        .filter(running::add)
        .forEach(node -> failOver(node).whenComplete((done, failure) -> running.remove(node)));
  }

  /** If this fails, the next renewal begins it again. */
  private CompletionStage<?> failOver(String node) {
    Runnable listed = unclaimedMatches.begin();
    CompletionStage<Void> barred = store.bar(node);
    return table
        .fence(node)
        .thenApply(
            keys ->
                new TreeMap<>(keys)
                    .entrySet().stream()
                        .map(key -> failOver(key.getKey(), key.getValue(), barred))
                        .toList())
        .whenComplete((begun, failure) -> listed.run())
        .thenCompose(Stages::all)
        .thenCompose(moved -> barred)
        .thenCompose(done -> table.forget(node));
  }

  /** A match has its own fence in the journal, so only services wait for the store's bar. */
  private CompletionStage<?> failOver(String key, Owner from, CompletionStage<Void> barred) {
    if (key.startsWith(OwnerTable.MATCH)) {
      Runnable claimed = unclaimedMatches.begin();
      AtomicInteger tries = new AtomicInteger();
      return untilMoved(key, from, () -> place(Keys.gameIdOf(key), from, tries.getAndIncrement()))
          .whenComplete((moved, failure) -> claimed.run());
    }
    if (key.startsWith(Keys.ROOM)) {
      return untilMoved(key, from, () -> keepWhileRoomLasts(key, from));
    }
    if (key.startsWith(Keys.PLAYER)) {
      return endSession.apply(new Player(key.substring(Keys.PLAYER.length())), from);
    }
    CompletionStage<?> released = barred.thenCompose(done -> ownership.release(key, from));
    return key.startsWith(Keys.BOOT)
        ? released.thenRun(() -> bootServices.onReleased(key.substring(Keys.BOOT.length())))
        : released;
  }

  /** Repeats an attempt until it says that the key has moved, or the table does. */
  private CompletionStage<?> untilMoved(
      String key, Owner from, Supplier<CompletionStage<Boolean>> attempt) {
    Supplier<CompletionStage<Boolean>> askTable =
        () -> table.owner(key).thenApply(now -> !now.equals(Optional.of(from)));
    return BACKOFF.retry(
        mesh.clock::after,
        () ->
            attempt
                .get()
                .exceptionally(unknown -> false)
                .thenCompose(hasMoved -> hasMoved ? completedFuture(true) : askTable.get())
                .thenCompose(
                    hasMoved -> hasMoved ? completedFuture(true) : failedFuture(Failures.moving())),
        failure -> takesFailovers() && assigned.contains(from.node()));
  }

  /** Each try picks anew, so that a node which refuses the match doesn't hold it up. */
  private CompletionStage<Boolean> place(long gameId, Owner from, int tries) {
    List<Integer> nodes =
        mesh.nodes.preferQuick(Lists.concat(mesh.nodes.otherGameNodes(), List.of(mesh.self)));
    return mesh.askQuickly(
        Nodes.pick(nodes, gameId + tries),
        RoomOwner.TAKE,
        RoomOwner.Transfer.of(gameId, from),
        RoomOwner.TAKE_WAIT);
  }

  /** A room's key only names its match, so any node may hold it. */
  private CompletionStage<Boolean> keepWhileRoomLasts(String key, Owner from) {
    return table
        .owner(OwnerTable.MATCH + Keys.roomOf(from).id())
        .thenCompose(
            match ->
                match.isPresent()
                    ? table.claim(key, from, ownership.lease.name(), from.value())
                    : table.release(key, from))
        .thenApply(now -> !now.equals(Optional.of(from)));
  }
}
