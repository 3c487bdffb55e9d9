package dev.tactus.core.ownership;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.room.RoomKeys;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The table of a node that runs alone, in memory. At first the unfinished matches belong to a
 * barred node, so that a recovery is just a failover from the last run. With no other node there
 * are no rivals, and nobody needs subscribers.
 */
public final class LocalOwnerTable implements OwnerTable {
  private final String lastRun;
  private final Map<String, Owner> owners = new LinkedHashMap<>();
  private List<String> barred = List.of();
  private long lastEpoch;

  /** It reads the opening of each unfinished match, for the room's key. */
  public LocalOwnerTable(int serverId, Optional<Journal> journal) throws IOException {
    this.lastRun = serverId + "/last-run";
    for (long gameId : journal.isPresent() ? journal.get().unfinished() : List.<Long>of()) {
      barred = List.of(lastRun);
      owners.put(Keys.match(gameId), new Owner(lastRun, 1, ""));
      try (Frames record = journal.get().read(gameId)) {
        Optional.ofNullable(record.next())
            .flatMap(MatchRecord::openingOf)
            .filter(opening -> !opening.getKey().isEmpty())
            .ifPresent(
                opening ->
                    owners.put(
                        Keys.room(opening.getKind(), opening.getKey()),
                        new Owner(lastRun, ++lastEpoch, Keys.valueOf(RoomKeys.Named.of(opening)))));
      } catch (IOException ignored) {
        // Restoring the match meets this too, and deals with it.
      }
    }
  }

  @Override
  public CompletionStage<Map<String, Long>> acquire(OwnerTable.Lease lease, boolean barsLapsed) {
    return completedFuture(Map.of());
  }

  @Override
  public synchronized CompletionStage<Renewal> renew(
      OwnerTable.Lease lease, boolean barsLapsed, boolean takesFailovers) {
    return completedFuture(new Renewal(true, barred, takesFailovers ? barred : List.of()));
  }

  @Override
  public CompletionStage<Optional<String>> leaseHolder(int serverId) {
    return completedFuture(Optional.empty());
  }

  @Override
  public CompletionStage<Boolean> barIfDisconnected(String node) {
    return completedFuture(false);
  }

  @Override
  public CompletionStage<Void> bar(String node) {
    return completedFuture(null);
  }

  @Override
  public synchronized CompletionStage<Map<String, Owner>> fence(String node) {
    Map<String, Owner> keys = new LinkedHashMap<>(owners);
    keys.values().removeIf(owner -> !owner.node().equals(node));
    return completedFuture(keys);
  }

  @Override
  public synchronized CompletionStage<Void> forget(String node) {
    barred = List.of();
    return completedFuture(null);
  }

  @Override
  public synchronized CompletionStage<Optional<Owner>> owner(String key) {
    return completedFuture(Optional.ofNullable(owners.get(key)));
  }

  @Override
  public synchronized CompletionStage<Optional<Owner>> claim(
      String key, @Nullable Owner from, String node, String value) {
    // The journal doesn't tell this table of a new match, so its owner is taken at its word.
    if (Objects.equals(owners.getOrDefault(key, key.startsWith(MATCH) ? from : null), from)) {
      owners.put(
          key,
          new Owner(
              node, from != null && key.startsWith(MATCH) ? from.epoch() + 1 : ++lastEpoch, value));
    }
    return owner(key);
  }

  @Override
  public synchronized CompletionStage<Optional<Owner>> release(String key, Owner from) {
    owners.remove(key, from);
    return owner(key);
  }

  @Override
  public CompletionStage<Optional<Owner>> subscribe(String key, String subscriber, long version) {
    return owner(key);
  }

  @Override
  public CompletionStage<Void> unsubscribe(String key, String subscriber, long version) {
    return completedFuture(null);
  }

  @Override
  public CompletionStage<Map<String, Long>> subscribers(String key) {
    return completedFuture(Map.of());
  }
}
