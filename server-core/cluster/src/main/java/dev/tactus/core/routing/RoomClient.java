package dev.tactus.core.routing;

import dev.tactus.api.Player;
import dev.tactus.api.room.Rooms;
import dev.tactus.core.config.Conf;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.Nodes;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.lobby.GameIds;
import dev.tactus.core.lobby.Lobby;
import dev.tactus.core.lobby.RoomCodes;
import dev.tactus.core.lobby.RoomRequests;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.packet.Submission;
import dev.tactus.core.playback.PlaybackOffer;
import dev.tactus.core.playback.Playbacks;
import dev.tactus.core.room.RoomKeys;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Backoff;
import dev.tactus.spi.cluster.OwnerTable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks things of rooms and kinds, at whichever node has them. Data is JSON text, or empty for none.
 */
public final class RoomClient {
  static final RpcMethod<Order, RoomKeys.Named> OPEN =
      RpcMethod.of("open room", Order.class, RoomKeys.Named.class);
  static final RpcMethod<Application, String> ADMIT =
      RpcMethod.of("admit", Application.class, String.class);
  static final RpcMethod<String, RoomRequests.Listed> LIST =
      RpcMethod.of("list rooms", String.class, RoomRequests.Listed.class);
  static final RpcMethod<String, Rooms.Kind> KIND =
      RpcMethod.of("describe kind", String.class, Rooms.Kind.class);
  static final RpcMethod<Submission, Boolean> SUBMIT = RpcMethod.of("submit", Submission.class);
  static final RpcMethod<PlaybackOffer, String> PLAYBACK =
      RpcMethod.of("offer playback", PlaybackOffer.class, String.class);
  static final RpcMethod<JoinBalancer.Wish, Holding> HOLDS =
      RpcMethod.of("holds seat", JoinBalancer.Wish.class, Holding.class);
  static final RpcMethod<String, Boolean> IS_OVERDUE = RpcMethod.of("is overdue", String.class);
  static final RpcMethod<MissingRoom, Boolean> MAY_MATCH =
      RpcMethod.of("may match", MissingRoom.class);

  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(20), Duration.ofMillis(500));

  /** {@code rooms} are all that a node runs with the player in them, whatever their terms. */
  record Holding(boolean matches, List<String> rooms) {}

  record MissingRoom(String room, JoinBalancer.Wish wish) {}

  /** No room is found by an empty key. */
  record Order(String kind, String key, String options, boolean isPrivate) {}

  record Application(
      String kind,
      @Nullable String key,
      String options,
      Player player,
      String join,
      boolean isSpectator) {}

  private final Mesh mesh;
  private final Ownership ownership;
  private final Placement placement;
  private final RoomRoutes routes;
  private final Duration patience;
  private final Queue<Runnable> awaitingStart = new ArrayDeque<>();
  private volatile boolean isStarted;

  public RoomClient(
      Mesh mesh, Ownership ownership, Placement placement, RoomRoutes routes, Duration patience) {
    this.mesh = mesh;
    this.ownership = ownership;
    this.placement = placement;
    this.routes = routes;
    this.patience = patience;
  }

  /** A service's view. */
  public Rooms of(ServiceCell cell) {
    return new ServiceRooms(this, cell);
  }

  /** Runs {@code work} once this node's kinds have started, and the last run's rooms are back. */
  <T> CompletionStage<T> afterStart(Supplier<CompletionStage<T>> work) {
    CompletableFuture<Supplier<CompletionStage<T>>> turn = new CompletableFuture<>();
    CompletionStage<T> outcome = turn.thenCompose(Supplier::get);
    if (isStarted || !putOff(() -> turn.complete(work))) {
      turn.complete(work);
    }
    return outcome;
  }

  private synchronized boolean putOff(Runnable work) {
    return !isStarted && awaitingStart.add(work);
  }

  public synchronized void start() {
    awaitingStart.forEach(Runnable::run);
    awaitingStart.clear();
    isStarted = true;
  }

  /** Repeats an attempt for as long as it comes back unseen, as from a node that is stopping. */
  <T> CompletionStage<T> untilSeen(Supplier<CompletionStage<T>> attempt) {
    long deadline = mesh.clock.nanos() + patience.toNanos();
    return BACKOFF.retry(
        mesh.clock::after,
        attempt,
        failure -> Failures.isUnseen(failure) && mesh.clock.nanos() < deadline);
  }

  /** The node that has the room with this key, or that should make it. */
  CompletionStage<Integer> nodeFor(String kind, String key) {
    if (key.isEmpty()) {
      return placement.placeNew(kind);
    }
    return ownership
        .ownerOf(Keys.room(kind, key))
        .thenCompose(
            holder ->
                holder.isEmpty()
                    ? placement.placeNew(kind)
                    : ownership
                        .ownerOf(OwnerTable.MATCH + Keys.roomOf(holder.get()).id())
                        .thenApply(match -> ownership.nodeOf(match.orElse(holder.get()))));
  }

  CompletionStage<RoomKeys.Named> open(Order order) {
    return untilSeen(
        () -> nodeFor(order.kind(), order.key()).thenCompose(node -> mesh.ask(node, OPEN, order)));
  }

  /** Gives the seat's data. */
  CompletionStage<String> admit(Application application) {
    return mesh.ask(
        Nodes.pick(placement.nodesWith(application.kind()), application.player().id().hashCode()),
        ADMIT,
        application);
  }

  public CompletionStage<List<Rooms.Listing>> list(String kind) {
    return mesh.survey(placement.nodesWith(kind), LIST, kind)
        .thenApply(
            lists ->
                lists.values().stream()
                    .flatMap(list -> list.rooms().stream())
                    .sorted(
                        Comparator.comparingLong(listing -> Long.parseUnsignedLong(listing.room())))
                    .limit(Lobby.LISTED)
                    .toList());
  }

  CompletionStage<Rooms.Kind> kind(String name) {
    List<Integer> nodes = placement.nodesWith(name);
    return mesh.ask(
        nodes.contains(mesh.self) ? mesh.self : Nodes.pick(nodes, mesh.self), KIND, name);
  }

  CompletionStage<?> submit(String room, Input input) {
    return routes.ask(
        room,
        SUBMIT,
        Submission.newBuilder().setRoom(room).setInput(input.toByteString()).build(),
        patience);
  }

  /** Whichever record node has the file shows it. */
  CompletionStage<String> playback(PlaybackOffer viewing) {
    CompletionStage<String> offer =
        ownership
            .ownerOf(Keys.match(gameIdOf(viewing)))
            .handle(
                (owner, away) -> {
                  throw owner != null && owner.isPresent()
                      ? Playbacks.notFinished()
                      : Playbacks.noRecord();
                });
    for (int node : mesh.nodes.withRole(Conf.Role.RECORD)) {
      offer =
          offer.exceptionallyCompose(
              Stages.onRefusal(() -> mesh.ask(node, PLAYBACK, viewing), "no_record"));
    }
    return offer;
  }

  static long gameIdOf(PlaybackOffer offer) {
    return GameIds.parse(RoomCodes.roomOf(offer.room())).orElseThrow(Playbacks::noRecord);
  }

  /** Runs the admission of a finished match's kind, for someone who wants to watch it. */
  CompletionStage<?> admitSpectator(PlaybackOffer offer, Opening match) {
    return admit(
        new Application(
            match.getKind(), null, match.getOptions(), offer.viewer(), offer.join(), true));
  }
}
