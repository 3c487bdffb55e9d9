package dev.tactus.core.room;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.core.cluster.ClusterParts;
import dev.tactus.core.cluster.Lines;
import dev.tactus.core.cluster.Liveness;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.RpcMethod;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.match.Match;
import dev.tactus.core.service.Failures;
import dev.tactus.spi.cluster.SharedJournal;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/** Finds the node that runs a room, from any node. Safe on any thread. */
final class Finder {
  private static final int REMEMBERED = 100_000;
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int TRIES = 30;

  /** It is asked of every node, since only its own node knows a playback. */
  private static final RpcMethod<String, Boolean> HAS_PLAYBACK =
      RpcMethod.of("has playback", String.class);

  private final RoomHost host;
  private final Mesh mesh;
  private final SharedJournal journal;
  private final Liveness liveness;
  private final Lines<String> lines;
  private final Map<String, Integer> lastSeen = new ConcurrentHashMap<>();

  Finder(RoomHost host, ClusterParts parts) {
    this.host = host;
    this.mesh = parts.mesh();
    this.journal = parts.journal();
    this.liveness = parts.liveness();
    this.lines = new Lines<>(host.blocking);

    mesh.answer(HAS_PLAYBACK, id -> completedFuture(host.playbacks.has(id)));
  }

  /** Asks the journal or the directory, off this thread. */
  <T> CompletionStage<T> lookUp(Callable<T> question) {
    return BlockingPool.submit(host.blocking, Finder.class.getClassLoader(), question)
        .exceptionallyCompose(
            failure ->
                failedFuture(
                    Failures.unwrap(failure) instanceof IOException
                        ? new TactusException(
                            503, "unavailable", "The cluster's directory can't be reached.")
                        : failure));
  }

  /**
   * Runs {@code work} with the room's node. What is sent to one room sets out in order. If it comes
   * back untouched, since the room has moved or is moving, it is tried again for a few seconds.
   */
  <T> CompletionStage<T> visit(String room, IntFunction<CompletionStage<T>> work) {
    return visit(room, work, 1);
  }

  private <T> CompletionStage<T> visit(
      String room, IntFunction<CompletionStage<T>> work, int attempt) {
    boolean wasRemembered = lastSeen.containsKey(room);
    return lines
        .join(room, () -> nodeOf(room).thenApply(work::apply))
        .thenCompose(sent -> sent)
        .exceptionallyCompose(
            failure -> {
              lastSeen.remove(room);
              if (wasRemembered && Failures.isOneOf(failure, "no_room")) {
                return visit(room, work, attempt);
              }
              if (attempt == TRIES || !Failures.isOneOf(failure, "moving", "stopping")) {
                return failedFuture(failure);
              }
              CompletableFuture<Integer> next = new CompletableFuture<>();
              mesh.clock.after(PAUSE, () -> next.complete(attempt + 1));
              return next.thenCompose(number -> visit(room, work, number));
            });
  }

  private CompletionStage<Integer> nodeOf(String room) {
    Integer known =
        host.directory.find(room).isPresent() ? Integer.valueOf(mesh.self) : lastSeen.get(room);
    if (known != null && mesh.isLinked(known)) {
      return completedFuture(known);
    }
    return (Playbacks.isOne(room) ? nodeWithPlayback(room) : ownerOf(gameIdOf(room)))
        .thenApply(
            node -> {
              if (lastSeen.size() >= REMEMBERED) {
                lastSeen.clear();
              }
              lastSeen.put(room, node);
              return node;
            });
  }

  static long gameIdOf(String room) {
    try {
      return Long.parseUnsignedLong(room);
    } catch (NumberFormatException notOne) {
      throw Match.noRoom();
    }
  }

  /** A room that isn't recorded never leaves the node that made it. */
  private CompletionStage<Integer> ownerOf(long gameId) {
    return lookUp(() -> journal.owner(gameId))
        .thenApply(
            owner -> {
              int node = owner.map(Liveness::idOf).orElse(GameIds.makerOf(gameId));
              if (!owner.map(liveness::isLinked).orElse(mesh.isLinked(node))) {
                throw owner.isPresent() ? RoomRegistry.isMoving() : Match.noRoom();
              }
              return node;
            });
  }

  private CompletionStage<Integer> nodeWithPlayback(String id) {
    return mesh.survey(mesh.linked(), HAS_PLAYBACK, id)
        .thenApply(answers -> firstToAgree(answers).orElseThrow(Match::noRoom));
  }

  static Optional<Integer> firstToAgree(Map<Integer, Boolean> answers) {
    return answers.entrySet().stream()
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
