package dev.tactus.simulation.backend;

import dev.tactus.spi.cluster.OwnerTable;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One node's client of the owner table. */
final class MemoryOwnerTable implements OwnerTable {
  /** What a claim has found. Only a running match has an {@code end}. */
  private record Claimed(Optional<Owner> owner, boolean isNew, @Nullable RecordEnd end) {}

  private final Connection connection;
  private final OwnerData owners;
  private final LeaseData leases;
  private final JournalData journal;
  private final MatchWriters writers;

  /** A client is connected only under the name that it last tried to acquire a lease for. */
  private @Nullable String connectedAs;

  MemoryOwnerTable(
      Connection connection,
      OwnerData owners,
      LeaseData leases,
      JournalData journal,
      MatchWriters writers) {
    this.connection = connection;
    this.owners = owners;
    this.leases = leases;
    this.journal = journal;
    this.writers = writers;
  }

  @Override
  public CompletionStage<Map<String, Long>> acquire(Lease lease, boolean barsLapsed) {
    connectedAs = lease.node();
    BooleanSupplier isConnected =
        () -> lease.node().equals(connectedAs) && connection.isConnected();
    return connection.submit(() -> leases.acquire(lease, barsLapsed, isConnected));
  }

  @Override
  public CompletionStage<Renewal> renew(Lease lease, boolean barsLapsed, boolean takesFailovers) {
    return connection.submit(() -> leases.renew(lease, barsLapsed, takesFailovers));
  }

  @Override
  public CompletionStage<Optional<String>> leaseHolder(int serverId) {
    return connection.submit(() -> leases.holder(serverId));
  }

  @Override
  public CompletionStage<Boolean> barIfDisconnected(String node) {
    return connection.submit(() -> leases.barIfDisconnected(node));
  }

  @Override
  public CompletionStage<Void> bar(String node) {
    return connection.run(() -> leases.bar(node));
  }

  @Override
  public CompletionStage<Map<String, Owner>> fence(String node) {
    return connection.submit(() -> owners.fence(node));
  }

  @Override
  public CompletionStage<Void> forget(String node) {
    return connection.run(() -> leases.forget(node));
  }

  @Override
  public CompletionStage<Optional<Owner>> owner(String key) {
    return connection.submit(() -> owners.owner(key));
  }

  @Override
  public CompletionStage<Optional<Owner>> claim(
      String key, @Nullable Owner from, String node, String value) {
    boolean isForSelf = writers.isSelf(node);
    return connection
        .submit(
            () -> {
              boolean isNew = owners.claim(key, from, node, value);
              Optional<Owner> owner = owners.owner(key);
              boolean isMatch = owner.isPresent() && key.startsWith(MATCH);
              return new Claimed(owner, isNew, isMatch ? journal.endOf(gameIdOf(key)) : null);
            })
        .thenApply(
            claimed -> {
              Owner owner = claimed.owner().orElse(null);
              RecordEnd end = claimed.end();
              if (isForSelf && end != null && owner != null && owner.node().equals(node)) {
                writers.onClaimed(gameIdOf(key), node, owner.epoch(), end, claimed.isNew());
              }
              return claimed.owner();
            });
  }

  private static long gameIdOf(String key) {
    return Long.parseUnsignedLong(key.substring(MATCH.length()));
  }

  @Override
  public CompletionStage<Optional<Owner>> release(String key, Owner from) {
    return connection.submit(() -> owners.release(key, from));
  }

  @Override
  public CompletionStage<Optional<Owner>> subscribe(String key, String subscriber, long version) {
    return connection.submit(() -> owners.subscribe(key, subscriber, version));
  }

  @Override
  public CompletionStage<Void> unsubscribe(String key, String subscriber, long version) {
    return connection.run(() -> owners.unsubscribe(key, subscriber, version));
  }

  @Override
  public CompletionStage<Map<String, Long>> subscribers(String key) {
    return connection.submit(() -> owners.subscribers(key));
  }
}
