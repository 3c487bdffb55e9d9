package dev.tactus.lua;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The Lua services that are alive, and their names. Safe on any thread. */
final class Residents {
  /** One service's entry. */
  static final class Resident {
    final List<String> names = new CopyOnWriteArrayList<>();

    /** It handles nothing more, though its mailbox may have yet to empty. */
    volatile boolean isKilled;

    /** Why it didn't start. Its launcher's call only fails with 500. */
    volatile @Nullable Throwable startFailure;

    /** Stops its service, from any thread. */
    volatile Runnable stop = () -> {};
  }

  private final Map<Long, Resident> byHandle = new ConcurrentHashMap<>();
  private final Map<String, Long> byName = new ConcurrentHashMap<>();
  private final Map<String, Long> systemServices = new ConcurrentHashMap<>();

  /** Of every build of the scripts, since an old one's services call the new one's. */
  private Map<Long, Resident> ofAllBuilds = new ConcurrentHashMap<>();

  /** Call before any service is added. */
  void succeed(Residents older) {
    ofAllBuilds = older.ofAllBuilds;
  }

  /** Whether it is a Lua service of this node, of whichever build. */
  boolean speaksLua(long handle) {
    Resident resident = ofAllBuilds.get(handle);
    return resident != null && !resident.isKilled;
  }

  /** Has no effect on one that is there, since its launcher and its constructor race to add it. */
  Resident add(long handle) {
    return byHandle.computeIfAbsent(
        handle, same -> ofAllBuilds.computeIfAbsent(handle, still -> new Resident()));
  }

  /** It is gone for scripts, though its service has yet to stop. */
  void remove(long handle) {
    Resident gone = byHandle.get(handle);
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

  /** Its service has stopped. */
  void forget(long handle) {
    remove(handle);
    byHandle.remove(handle);
    ofAllBuilds.remove(handle);
  }

  boolean has(long handle) {
    Resident resident = byHandle.get(handle);
    return resident != null && !resident.isKilled;
  }

  boolean isEnding(long handle) {
    Resident resident = byHandle.get(handle);
    return resident != null && resident.isKilled;
  }

  /** How many have yet to stop. */
  int count() {
    return byHandle.size();
  }

  /** Returns whether the service now has the name. */
  boolean name(String name, long handle) {
    Resident resident = byHandle.get(handle);
    if (resident == null
        || resident.isKilled
        || byName.computeIfAbsent(name, free -> handle) != handle) {
      return false;
    }
    resident.names.add(name);
    if (resident.isKilled) {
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
