package dev.tactus.lua;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The Lua services that are alive, and their names. Safe on any thread. */
final class ServiceRegistry {
  /** One service's entry. */
  static final class Entry {
    final List<String> names = new CopyOnWriteArrayList<>();

    /** Once set, the service ignores all messages, also those still in its mailbox. */
    volatile boolean isKilled;

    /** The script's own error, if it didn't start. The launcher's call gets only a plain 500. */
    volatile @Nullable Throwable startFailure;

    /** Stops its service, from any thread. */
    volatile Runnable stop = () -> {};
  }

  private final Map<Long, Entry> byHandle = new ConcurrentHashMap<>();
  private final Map<String, Long> byName = new ConcurrentHashMap<>();
  private final Map<String, Long> systemServices = new ConcurrentHashMap<>();

  /** Shared by all builds of the scripts, since an old build's services call the new build's. */
  private Map<Long, Entry> ofAllBuilds = new ConcurrentHashMap<>();

  /** Call before any service is added. */
  void inheritFrom(ServiceRegistry older) {
    ofAllBuilds = older.ofAllBuilds;
  }

  /** Whether it is a Lua service of this node, of whichever build. */
  boolean isLuaService(long handle) {
    Entry registration = ofAllBuilds.get(handle);
    return registration != null && !registration.isKilled;
  }

  /** Adds an entry unless there is one: both the launcher and the constructor call this. */
  Entry add(long handle) {
    return byHandle.computeIfAbsent(
        handle, same -> ofAllBuilds.computeIfAbsent(handle, still -> new Entry()));
  }

  /** Hides a service from scripts and frees its names, before it has stopped. */
  void remove(long handle) {
    Entry gone = byHandle.get(handle);
    if (gone != null) {
      gone.isKilled = true;
      gone.names.forEach(name -> byName.remove(name, handle));
    }
  }

  /** Stops all but one. None of them hears of another's end. */
  void stopAllBut(long spared) {
    List<Long> others = byHandle.keySet().stream().filter(handle -> handle != spared).toList();
    others.forEach(this::remove);
    others.stream().map(byHandle::get).filter(Objects::nonNull).forEach(other -> other.stop.run());
  }

  /** Deletes the entry of a service that has stopped. */
  void forget(long handle) {
    remove(handle);
    byHandle.remove(handle);
    ofAllBuilds.remove(handle);
  }

  boolean has(long handle) {
    Entry registration = byHandle.get(handle);
    return registration != null && !registration.isKilled;
  }

  boolean isEnding(long handle) {
    Entry registration = byHandle.get(handle);
    return registration != null && registration.isKilled;
  }

  /** How many services have not stopped yet, killed ones included. */
  int count() {
    return byHandle.size();
  }

  /** Returns whether the service now has the name. */
  boolean name(String name, long handle) {
    Entry registration = byHandle.get(handle);
    if (registration == null
        || registration.isKilled
        || byName.computeIfAbsent(name, free -> handle) != handle) {
      return false;
    }
    registration.names.add(name);
    if (registration.isKilled) {
      byName.remove(name, handle);
    }
    return true;
  }

  @Nullable Long find(String name) {
    return byName.get(name);
  }

  /** The one service of this name that Tactus brings, which is launched if it isn't alive. */
  long system(String name, LongSupplier launch) {
    return systemServices.compute(
        name, (same, known) -> known != null && has(known) ? known : launch.getAsLong());
  }

  /** How many are alive, other than those of {@link #system}. */
  long countOwn() {
    return byHandle.keySet().stream().filter(this::has).count()
        - systemServices.values().stream().filter(this::has).count();
  }
}
