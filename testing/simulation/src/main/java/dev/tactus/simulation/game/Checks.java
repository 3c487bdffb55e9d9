package dev.tactus.simulation.game;

import dev.tactus.api.PluginContext;
import dev.tactus.simulation.backend.MemoryBackend;
import dev.tactus.simulation.world.Condition;
import dev.tactus.simulation.world.EventQueue;
import java.util.ArrayList;
import java.util.List;

/** All that a run knows from outside the cluster, and checks the cluster against. */
public final class Checks {
  public final OwnerChecks owners;
  public final PaymentChecks payments;
  public final MatchChecks matches;

  /** The bank refuses every close report. */
  public final Condition failingReports;

  /**
   * A node sets timers until an unloaded build is collected, which no seed decides. So none ever
   * is.
   */
  final List<PluginContext> generations = new ArrayList<>();

  public Checks(EventQueue events, MemoryBackend backend) {
    failingReports = new Condition(events);
    owners = new OwnerChecks(events);
    payments = new PaymentChecks(events);
    matches = new MatchChecks(events, backend, payments);
    backend.onStoreWrite(owners::onWrite);
    backend.onStoreWrite(payments::onWrite);
  }

  /** Call once the faults have stopped and every match has had time to finish. */
  public void checkAtEnd() {

    matches.checkAtEnd();
    payments.checkAtEnd();
  }
}
