package dev.tactus.core.service;

import dev.tactus.core.value.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Things that services register by key, such as names or routes. Several generations of one plugin
 * may register the same key, and the serving one is used. So all of a new build's registrations
 * take effect at once, or never. Safe on any thread.
 */
public final class Registrations<K, V> {
  private record Claim<V>(ServiceCell cell, V value) {
    boolean conflictsWith(PluginScope newcomer) {
      PluginScope owner = cell.plugin();
      return owner.equals(newcomer)
          || (!owner.id().equals(newcomer.id()) && owner.phase() != PluginScope.Phase.REPLACED);
    }
  }

  private final Map<K, List<Claim<V>>> byKey = new ConcurrentHashMap<>();

  /**
   * Registers a key for as long as the service lives. Returns the service that already has it, or
   * null. Call on the service's turn.
   */
  public @Nullable ServiceCell add(K key, ServiceCell cell, V value) {
    Claim<V> mine = new Claim<>(cell, value);
    AtomicReference<@Nullable ServiceCell> holder = new AtomicReference<>();
    byKey.merge(
        key,
        List.of(mine),
        (known, one) -> {
          known.stream()
              .filter(claim -> claim.conflictsWith(cell.plugin()))
              .forEach(claim -> holder.set(claim.cell()));
          return holder.get() != null ? known : Lists.concat(known, one);
        });
    if (holder.get() == null) {
      cell.own(() -> remove(key, cell));
    }
    return holder.get();
  }

  private void remove(K key, ServiceCell cell) {
    byKey.computeIfPresent(
        key, (same, known) -> Lists.withoutOrNull(known, claim -> claim.cell().equals(cell)));
  }

  public @Nullable V get(K key) {
    return get(key, PluginScope.Phase.SERVING);
  }

  /** A staged generation sees staged keys too, so its boot services can call each other. */
  public @Nullable V get(K key, PluginScope.Phase asker) {
    List<Claim<V>> claims = byKey.getOrDefault(key, List.of());
    V fallback = null;
    for (int i = claims.size() - 1; i >= 0; i--) {
      PluginScope.Phase phase = claims.get(i).cell().plugin().phase();
      if (phase == PluginScope.Phase.REPLACED) {
        fallback = fallback != null ? fallback : claims.get(i).value();
      } else if (phase == PluginScope.Phase.SERVING || asker == PluginScope.Phase.STAGED) {
        return claims.get(i).value();
      }
    }
    return fallback;
  }

  /** What is in force now. */
  public Map<K, V> all() {
    Map<K, V> all = new HashMap<>();
    byKey
        .keySet()
        .forEach(key -> Optional.ofNullable(get(key)).ifPresent(value -> all.put(key, value)));
    return all;
  }
}
