package dev.tactus.core.ownership;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.core.link.LocalStatus;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Lease;
import dev.tactus.core.timer.Backoff;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which a node gets, holds and gives up a key: a match, a room's key, a plugin's
 * boot services, a keyed service or a player's session.
 */
public final class Ownership {
  /** What a node is doing with a key. */
  public enum State {
    /** It has asked the table. */
    CLAIMING,
    /** It owns the key, and is starting what the key stands for. */
    RESTORING,
    LIVE,
    /** It owns the key, can't run it, and will try again or pass it on. */
    SUSPENDED,
    /** It is stopping, so that another node may have the key. */
    LEAVING,
    /** It has given the key up, or has lost its lease. This state is final. */
    GONE
  }

  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(1));

  public final OwnerTable table;
  public final NodeLease lease;

  private final Mesh mesh;
  private final Map<String, Claim> claims = new ConcurrentHashMap<>();

  public Ownership(OwnerTable table, NodeLease lease, Mesh mesh) {
    this.table = table;
    this.lease = lease;
    this.mesh = mesh;
  }

  /** Empty if this node already has a claim on the key, in any state. */
  public synchronized Optional<Claim> begin(String key) {
    Claim claim = new Claim(key, lease.isLost() ? State.GONE : State.CLAIMING);
    return claims.putIfAbsent(key, claim) == null ? Optional.of(claim) : Optional.empty();
  }

  public Optional<Claim> find(String key) {
    return Optional.ofNullable(claims.get(key));
  }

  /**
   * The lease is lost, and every key with it. A claim stays until what ran under it has stopped.
   */
  public synchronized void revokeAll() {
    claims.values().forEach(claim -> claim.moveTo(State.GONE));
  }

  /**
   * Repeats an operation on the table until it has an answer, so that its outcome is never in
   * doubt.
   */
  public <T> CompletionStage<T> untilAnswered(Supplier<CompletionStage<T>> operation) {
    return BACKOFF.retry(mesh.clock::after, operation, failure -> true);
  }

  /** The key's owner, for a caller that is waiting. It fails with 503 if the table is away. */
  public CompletionStage<Optional<Owner>> ownerOf(String key) {
    return orUnavailable(table.owner(key));
  }

  /** Turns the failure of an operation on the table into a refusal that may be tried again. */
  public static <T> CompletionStage<T> orUnavailable(CompletionStage<T> answer) {
    return answer.exceptionallyCompose(
        away ->
            failedFuture(
                new TactusException(503, "unavailable", "The owner table can't be reached.")));
  }

  /** Claims a key for this node, and gives the key's owner then. */
  public CompletionStage<Optional<Owner>> claim(String key, @Nullable Owner from, String value) {
    String self = lease.name();
    return untilAnswered(() -> table.claim(key, from, self, value));
  }

  /** Bars an unreachable owner that has no lease. One can exist after the table has lost data. */
  public void checkUpOn(Owner owner) {
    if (!mesh.nodes.isLinked(owner.node())) {
      lease.checkUpOn(owner.node());
    }
  }

  /** Deletes a key if its owner is still {@code from}, and gives the key's owner then. */
  public CompletionStage<Optional<Owner>> release(String key, Owner from) {
    return untilAnswered(() -> table.release(key, from));
  }

  /** As {@link #ownerOf}, but it waits for a table that is away. */
  public CompletionStage<Optional<Owner>> awaitOwnerOf(String key) {
    return untilAnswered(() -> table.owner(key));
  }

  public boolean isOwn(Owner owner) {
    return owner.node().equals(lease.name());
  }

  /** The node at which an owner can be reached. It throws a 503 while there is none. */
  public int nodeOf(Owner owner) {
    if (!mesh.nodes.isLinked(owner.node())) {
      checkUpOn(owner);
      throw Failures.moving();
    }
    return LocalStatus.serverIdOf(owner.node());
  }

  /**
   * This node's hold on one key. The services that run under it pause while the lease isn't held.
   */
  public final class Claim implements Lease {
    public final String key;

    private final String node = lease.name();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile State state;
    private volatile @Nullable Owner owner;

    private Claim(String key, State state) {
      this.key = key;
      this.state = state;
    }

    public State state() {
      return state;
    }

    /** Returns false if it is gone. */
    public synchronized boolean moveTo(State next) {
      boolean isKept = state != State.GONE;
      state = isKept ? next : State.GONE;
      return isKept;
    }

    /** Changes the state only if it is {@code expected}. */
    public synchronized boolean moveFrom(State expected, State next) {
      return state == expected && moveTo(next);
    }

    /** Call once the key is this node's. */
    public Owner owner() {
      return requireNonNull(owner);
    }

    /** Takes note of a key that came without asking, as a new match's does with its first frame. */
    public void grant(long epoch) {
      owner = new Owner(node, epoch, "");
    }

    /** Asks the table for the key, and gives whether this node now has it and may restore it. */
    public CompletionStage<Boolean> acquire(@Nullable Owner from) {
      return state == State.GONE
          ? completedFuture(false)
          : untilAnswered(() -> table.claim(key, from, node, ""))
              .thenApply(
                  now -> {
                    owner =
                        now.filter(one -> one.node().equals(node) && !one.equals(from))
                            .orElse(null);
                    return owner != null && moveTo(State.RESTORING);
                  });
    }

    /** Deletes the key, if it is still this node's, and then ends the claim. */
    public CompletionStage<Void> release() {
      Owner own = owner;
      // A barred node leaves its keys to the failover, which fences its writes first.
      return (own == null || state == State.GONE
              ? completedFuture(null)
              : Ownership.this.release(key, own))
          .thenRun(this::end);
    }

    /** Ends the claim, and leaves the table as it is. */
    public void end() {
      moveTo(State.GONE);
      claims.remove(key, this);
      ended.complete(null);
    }

    public CompletionStage<Void> whenEnded() {
      return ended;
    }

    @Override
    public boolean isHeld() {
      return state != State.GONE && lease.isHeld();
    }

    @Override
    public void whenHeld(Runnable task) {
      lease.whenHeld(
          () -> {
            if (state != State.GONE) {
              task.run();
            }
          });
    }
  }
}
