package dev.tactus.simulation.game;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.service.ServiceContext;
import dev.tactus.simulation.backend.StoreWrite;
import dev.tactus.simulation.world.EventQueue;
import dev.tactus.simulation.world.NodeProcess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that a service neither runs nor has a write applied once its successor has started. */
public final class OwnerChecks {
  private static final String GROUP = "saves";

  private final EventQueue events;
  private final List<Instance> instances = new ArrayList<>();
  private final Map<String, Instance> latest = new HashMap<>();
  private int lastNumber;
  private boolean isSaving = true;

  OwnerChecks(EventQueue events) {
    this.events = events;
  }

  /** Ends the saves that services make on a timer, for a run that counts calls to the store. */
  public void stopSaving() {
    isSaving = false;
  }

  /** A number that nothing else in the run has. */
  int nextNumber() {
    return ++lastNumber;
  }

  /**
   * {@code overlapsAtReload}: the next build starts beside this one, as an atBoot service's does.
   */
  Instance start(String key, ServiceContext context, boolean overlapsAtReload) {
    Instance next = new Instance(key, context);
    for (Instance earlier : instances) {
      boolean isReload =
          overlapsAtReload
              && earlier.process.equals(next.process)
              && !earlier.context.plugin().equals(context.plugin());
      if (earlier.key.equals(key) && earlier.successor == null && !isReload) {
        earlier.successor = next;
      }
    }
    instances.add(next);
    latest.put(key, next);
    events.log(() -> next + " starts");
    return next;
  }

  /** The node on which the service with this key has last started. */
  public int nodeOf(String key) {
    return requireNonNull(latest.get(key)).process.id;
  }

  public int nodeOfBank() {
    return nodeOf(Bank.NAME);
  }

  void onWrite(StoreWrite write) {
    if (write.group().name().equals(GROUP)) {
      Instance writer = instances.get(Integer.parseInt(write.changes().get(0).operand()));
      if (writer.successor != null) {
        events.fail(
            "a write from a replaced owner: "
                + writer
                + " has saved after the start of "
                + writer.successor);
      }
    }
  }

  /** Whether the {@code atBoot} service runs, and has heard {@code Ready}. */
  public boolean isBankReady() {
    return instances.stream()
        .anyMatch(
            one ->
                one.key.equals(Bank.NAME)
                    && one.process.isAlive()
                    && !one.hasStopped
                    && one.successor == null
                    && one.hasHeardReady);
  }

  /** One life of a service. */
  final class Instance {
    private final String key;
    private final ServiceContext context;
    private final int index = instances.size();
    private final NodeProcess process = requireNonNull(NodeProcess.current());
    private @Nullable Instance successor;
    private boolean hasHeardReady;
    private boolean hasStopped;

    private Instance(String key, ServiceContext context) {
      this.key = key;
      this.context = context;
    }

    void onReady() {
      hasHeardReady = true;
    }

    void checkAlone() {
      if (successor != null) {
        events.fail("two live owners: " + this + " runs after the start of " + successor);
      }
    }

    void save() {
      checkAlone();
      if (isSaving) {
        context.store().group(GROUP).put(key, index);
      }
    }

    /**
     * A service that has been replaced still gets its {@code onStop}, but may write nothing there.
     */
    void saveLast() {
      hasStopped = true;
      events.log(() -> this + " stops");
      context.store().group(GROUP).put(key, index);
    }

    @Override
    public String toString() {
      return key + " #" + index + " on node " + process.id;
    }
  }
}
