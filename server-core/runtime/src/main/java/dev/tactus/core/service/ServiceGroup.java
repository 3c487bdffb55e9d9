package dev.tactus.core.service;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A boot service or a keyed service, and all that it has launched. They pause, stop and fail over
 * together. Safe on any thread.
 */
public final class ServiceGroup {
  /** How many groups of one name a cluster runs. */
  public enum Scope {
    PER_NODE,
    ONCE,
    PER_KEY
  }

  /** The node's own services, and the rooms. */
  public static final ServiceGroup CORE =
      new ServiceGroup("", Scope.PER_NODE, Lease.UNLIMITED, false);

  final Lease lease;

  /** Empty unless the group is a keyed service's. */
  final String key;

  /** Only keyed groups track members, since they stop too often to search all services. */
  final @Nullable Set<ServiceCell> members;

  private final String name;
  private final Scope scope;
  private final boolean isLate;
  private volatile boolean isRevoked;

  /** {@code name} is that of the first service. The group is paused while the lease isn't held. */
  public ServiceGroup(String name, Scope scope, Lease lease, boolean isLate) {
    this(name, "", scope, lease, isLate);
  }

  /** The group of a keyed service. */
  public ServiceGroup(String name, String key, Lease lease) {
    this(name, key, Scope.PER_KEY, lease, false);
  }

  private ServiceGroup(String name, String key, Scope scope, Lease lease, boolean isLate) {
    this.key = key;
    this.name = name;
    this.scope = scope;
    this.lease = lease;
    this.isLate = isLate;
    this.members = scope == Scope.PER_KEY ? ConcurrentHashMap.newKeySet(1) : null;
  }

  public String name() {
    return name;
  }

  public Scope scope() {
    return scope;
  }

  public boolean isUnder(Lease other) {
    return lease.equals(other);
  }

  /** Whether it started later than its plugin, as it does after a failover. */
  public boolean isLate() {
    return isLate;
  }

  /** Other nodes may have replaced these services, so they may no longer write, call or push. */
  public void revoke() {
    isRevoked = true;
  }

  public boolean isRevoked() {
    return isRevoked;
  }
}
