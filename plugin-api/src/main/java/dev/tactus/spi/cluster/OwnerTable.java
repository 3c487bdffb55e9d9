package dev.tactus.spi.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Says which node owns which key, and which nodes may own keys at all. Each node has an instance of
 * its own, over data that all of them share.
 *
 * <p>A node is named by its incarnation, which is new each time that it joins the cluster. It holds
 * a lease and renews it. A node that is <em>barred</em> has lost its lease for good, and one other
 * node is then told to fail its keys over.
 *
 * <p>Methods are called on any thread and must not block. Each operation is atomic, and ends within
 * seconds. One that fails may still take effect, even after later ones.
 */
public interface OwnerTable {
  /**
   * Begins the key of a running match, which goes on with its unsigned id. The {@link
   * SharedJournal} makes and deletes these keys, and checks their epochs at each write.
   */
  String MATCH = "match:";

  /** The highest version that a subscriber can have. */
  long LATEST = 1L << 53;

  /**
   * Who has a key.
   *
   * @param epoch rises at each claim. Except for a match, it never repeats, even after a release.
   * @param value whatever the claim has stored with the key; empty for a match
   */
  record Owner(String node, long epoch, String value) {}

  /**
   * What a node asks for.
   *
   * @param cluster is equal for nodes that may share the table
   */
  record Lease(int serverId, String node, String cluster, Duration length) {}

  /**
   * The answer to a renewal.
   *
   * @param isHeld false if the node has no lease, because it was barred or the table has lost it
   * @param barred the nodes that have been barred in the last minute, or are not yet forgotten
   * @param failovers the barred nodes whose keys this node is to fail over
   */
  record Renewal(boolean isHeld, List<String> barred, List<String> failovers) {}

  /**
   * Gives a node its lease, unless the node is barred or has rivals. A rival is another node that
   * has a lease under the same server id, or in another cluster. Rivals that are no longer
   * connected to the table are barred first, and so are lapsed ones if {@code barsLapsed}.
   *
   * @return the rivals that are left, each with a number that changes when it renews its lease
   */
  CompletionStage<Map<String, Long>> acquire(Lease lease, boolean barsLapsed);

  /**
   * Extends a lease by its length from now, even if it has lapsed. If the node has no lease, it
   * changes nothing.
   *
   * @param barsLapsed whether to bar the other nodes whose leases have lapsed. It counts only if
   *     this node has itself renewed within the last half of its lease, since the request may have
   *     waited out a freeze of the table.
   * @param takesFailovers whether to take on the barred nodes that no node with a lease is failing
   *     over. If false, the node gives up those that it had.
   */
  CompletionStage<Renewal> renew(Lease lease, boolean barsLapsed, boolean takesFailovers);

  /** The node that has the lease of this server id, lapsed or not. */
  CompletionStage<Optional<String>> leaseHolder(int serverId);

  /**
   * Bars a node whose port is closed, unless it is still connected to the table. A firewall can
   * close a port too, but the end of a process closes both. Returns whether the node is barred.
   */
  CompletionStage<Boolean> barIfDisconnected(String node);

  /** Bars a node that is stopping, or that is known to have no lease. */
  CompletionStage<Void> bar(String node);

  /**
   * Lists a barred node's keys. From then on no key can be claimed for it, and it can begin no
   * match, so the list is complete.
   */
  CompletionStage<Map<String, Owner>> fence(String node);

  /** Ends the failover of a barred node that has no keys left. */
  CompletionStage<Void> forget(String node);

  /** The owner of a key. */
  CompletionStage<Optional<Owner>> owner(String key);

  /**
   * Gives a key to {@code node} at a new epoch, if its owner is still {@code from}. Null stands for
   * no owner, and never makes a match. Returns the owner that the key then has.
   *
   * <p>If this node then owns a match, its appends go on from the last frame that the journal has.
   */
  CompletionStage<Optional<Owner>> claim(
      String key, @Nullable Owner from, String node, String value);

  /**
   * Deletes a key if its owner is still {@code from}, and returns the owner that it then has. A
   * match's key is only deleted by finishing its record.
   */
  CompletionStage<Optional<Owner>> release(String key, Owner from);

  /**
   * Adds a subscriber to a key, or raises its version, and returns the key's owner. Subscribers
   * stay when the key is claimed or released.
   */
  CompletionStage<Optional<Owner>> subscribe(String key, String subscriber, long version);

  /** Removes a subscriber, unless its version is higher. */
  CompletionStage<Void> unsubscribe(String key, String subscriber, long version);

  /** A key's subscribers, with their versions. */
  CompletionStage<Map<String, Long>> subscribers(String key);
}
