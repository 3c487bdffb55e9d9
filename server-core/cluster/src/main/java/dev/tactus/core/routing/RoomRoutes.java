package dev.tactus.core.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.lobby.GameIds;
import dev.tactus.core.match.Match;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.playback.Playbacks;
import dev.tactus.core.service.Failures;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** One route for each room that this node sends to, for its players and its services alike. */
public final class RoomRoutes {
  /** Gives the room's epoch if it is open at that node, and has the asker told before it leaves. */
  public static final RpcMethod<Lookup, Long> FIND =
      RpcMethod.of("find room", Lookup.class, Long.class);

  /** The room is about to leave. Once the asker has the answer, it gets no more from this node. */
  public static final RpcMethod<String, Boolean> HOLD = RpcMethod.of("hold inputs", String.class);

  /** The room has left, perhaps for the node that is named. */
  public static final RpcMethod<Moved, Boolean> MOVED =
      RpcMethod.reliable("room moved", Moved.class);

  /**
   * {@code isNotInJournal}: the journal has no such match, so if that node hasn't either it is
   * gone.
   */
  public record Lookup(String room, boolean isNotInJournal) {}

  public record Moved(String room, @Nullable Integer node) {}

  /** Hears of routes, while their locks are held. */
  public interface Listener {
    /** Whether the room must be found although nothing is being sent to it. */
    boolean isWanted(String room);

    void onFound(String room, KeyRoute.Target target);

    void onGone(String room);

    /**
     * The room is paused, or can't be found for now. This is repeated until it is found or gone.
     */
    void onUnreachable(String room);
  }

  private final Mesh mesh;
  private final Ownership ownership;
  private final RouteCache<String, RoomRoute> routes;
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();

  public RoomRoutes(Mesh mesh, Ownership ownership) {
    this.mesh = mesh;
    this.ownership = ownership;
    this.routes = new RouteCache<>(mesh, RoomRoute::new);
    mesh.on(HOLD, (node, room) -> routes.find(room).ifPresent(route -> route.redirect(null)));
    mesh.on(
        MOVED,
        (node, moved) ->
            routes
                .find(moved.room())
                .filter(route -> !route.isElsewhereThan(node))
                .ifPresent(route -> route.redirect(moved.node())));
  }

  public void listen(Listener listener) {
    listeners.add(listener);
  }

  /** Throws a 404 for text that can't be a room's id. */
  public void send(String room, KeyRoute.Delivery delivery) {
    if (!Playbacks.isOne(room)
        && !room.equals(Long.toUnsignedString(GameIds.parse(room).orElse(0)))) {
      throw Match.noRoom();
    }
    routes.use(room, route -> route.send(delivery));
  }

  /** Asks the room's node, in order with all else that is sent to the room from here. */
  public <Q, A> CompletionStage<A> ask(
      String room, RpcMethod<Q, A> method, Q question, Duration limit) {
    CompletableFuture<A> answer = new CompletableFuture<>();
    send(
        room,
        new KeyRoute.Delivery(
            mesh.clock.nanos() + limit.toNanos(),
            true,
            to -> mesh.ask(to.node(), method, question).thenAccept(answer::complete),
            answer::completeExceptionally));
    return answer;
  }

  /** The room has said that it is at this node, with this epoch. */
  public void onSeen(String room, int node, long epoch) {
    routes.use(room, route -> route.onSeen(node, epoch));
  }

  public Optional<KeyRoute.Target> targetOf(String room) {
    return routes.find(room).map(KeyRoute::target);
  }

  /** The node that has made a room or a playback. One that isn't recorded never leaves it. */
  private int makerOf(String room) {
    return Playbacks.isOne(room)
        ? Playbacks.nodeOf(room).orElse(mesh.self)
        : GameIds.makerOf(Long.parseUnsignedLong(room));
  }

  private final class RoomRoute extends KeyRoute {
    private final String room;

    /** Where to ask first, which saves asking the table. */
    private @Nullable Integer hint;

    private @Nullable Target last;

    RoomRoute(String room) {
      super(mesh.clock);
      this.room = room;
    }

    synchronized boolean redirect(@Nullable Integer node) {
      hint = node;
      return reset();
    }

    synchronized boolean onSeen(int node, long epoch) {
      Target now = target();
      boolean isNews =
          now == null
              ? !Objects.equals(hint, node) && (last == null || epoch >= last.instance())
              : epoch > now.instance();
      return isNews ? redirect(node) : isOpen();
    }

    synchronized boolean isElsewhereThan(int node) {
      Target now = target();
      return now != null && now.node() != node;
    }

    @Override
    CompletionStage<Target> find() {
      Integer first = hint;
      return first == null
          ? lookUp()
          : ask(first, false)
              .exceptionallyCompose(
                  elsewhere -> {
                    forget(first);
                    return lookUp();
                  });
    }

    private synchronized void forget(Integer wrong) {
      hint = wrong.equals(hint) ? null : hint;
    }

    private CompletionStage<Target> lookUp() {
      int lastKnown = last != null ? last.node() : makerOf(room);
      CompletionStage<Optional<Owner>> owner =
          Playbacks.isOne(room)
              ? completedFuture(Optional.empty())
              : ownership.ownerOf(OwnerTable.MATCH + room);
      return owner.thenCompose(
          found -> {
            if (found.isPresent()) {
              return ask(ownership.nodeOf(found.get()), false);
            }
            // A node that is only cut off may still have the room, or its last pushes.
            return mesh.nodes.isLinked(lastKnown)
                ? ask(lastKnown, true)
                : Ownership.orUnavailable(ownership.table.leaseHolder(lastKnown))
                    .thenCompose(
                        holder ->
                            failedFuture(holder.isPresent() ? Failures.moving() : Match.noRoom()));
          });
    }

    private CompletionStage<Target> ask(int node, boolean isNotInJournal) {
      return mesh.ask(node, FIND, new Lookup(room, isNotInJournal))
          .thenApply(epoch -> new Target(node, epoch));
    }

    @Override
    boolean isFinal(TactusException failure) {
      return failure.code() == 404;
    }

    @Override
    boolean isWanted() {
      return listeners.stream().anyMatch(listener -> listener.isWanted(room));
    }

    @Override
    void onFound(Target found) {
      last = found;
      hint = null;
      listeners.forEach(listener -> listener.onFound(room, found));
    }

    @Override
    void onGone() {
      listeners.forEach(listener -> listener.onGone(room));
    }

    @Override
    void onUnreachable() {
      listeners.forEach(listener -> listener.onUnreachable(room));
    }
  }
}
