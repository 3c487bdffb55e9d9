package dev.tactus.simulation.backend;

import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The owner table's keys and subscribers. */
final class OwnerData {
  private final Map<String, Owner> owners = new HashMap<>();
  private final Map<String, Map<String, Owner>> byNode = new HashMap<>();
  private final Map<String, Map<String, Long>> subscribers = new HashMap<>();
  private final Set<String> fenced = new HashSet<>();
  private long lastEpoch;

  Optional<Owner> owner(String key) {
    return Optional.ofNullable(owners.get(key));
  }

  /** Says whether the key has changed hands. */
  boolean claim(String key, @Nullable Owner from, String node, String value) {
    if (!isOwner(key, from) || isFenced(node)) {
      return false;
    }
    if (!key.startsWith(OwnerTable.MATCH)) {
      put(key, new Owner(node, ++lastEpoch, value));
    } else if (from != null) {
      put(key, new Owner(node, from.epoch() + 1, ""));
    } else {
      return false;
    }
    return true;
  }

  Optional<Owner> release(String key, Owner from) {
    if (!key.startsWith(OwnerTable.MATCH) && isOwner(key, from)) {
      remove(key);
    }
    return owner(key);
  }

  private boolean isOwner(String key, @Nullable Owner expected) {
    Owner owner = owners.get(key);
    if (owner == null) {
      return expected == null;
    }
    return expected != null
        && owner.node().equals(expected.node())
        && owner.epoch() == expected.epoch();
  }

  void put(String key, Owner owner) {
    remove(key);
    owners.put(key, owner);
    byNode.computeIfAbsent(owner.node(), node -> new TreeMap<>()).put(key, owner);
  }

  void remove(String key) {
    Owner former = owners.remove(key);
    if (former != null) {
      removeFrom(byNode, former.node(), key);
    }
  }

  Map<String, Owner> fence(String node) {
    fenced.add(node);
    return copyOf(byNode.get(node));
  }

  boolean isFenced(String node) {
    return fenced.contains(node);
  }

  Optional<Owner> subscribe(String key, String subscriber, long version) {
    subscribers.computeIfAbsent(key, none -> new TreeMap<>()).merge(subscriber, version, Math::max);
    return owner(key);
  }

  void unsubscribe(String key, String subscriber, long version) {
    Map<String, Long> all = subscribers.get(key);
    if (all != null && all.getOrDefault(subscriber, version) <= version) {
      removeFrom(subscribers, key, subscriber);
    }
  }

  Map<String, Long> subscribers(String key) {
    return copyOf(subscribers.get(key));
  }

  Map<String, Owner> allOwners() {
    return copyOf(owners);
  }

  Map<String, Map<String, Long>> allSubscribers() {
    Map<String, Map<String, Long>> all = new TreeMap<>(subscribers);
    all.replaceAll((key, versions) -> copyOf(versions));
    return all;
  }

  private static <V> Map<String, V> copyOf(@Nullable Map<String, V> map) {
    return map == null ? new TreeMap<>() : new TreeMap<>(map);
  }

  /** Leaves no empty map behind. */
  private static <V> void removeFrom(Map<String, Map<String, V>> maps, String outer, String inner) {
    Map<String, V> map = maps.get(outer);
    if (map != null && map.remove(inner) != null && map.isEmpty()) {
      maps.remove(outer);
    }
  }
}
