package dev.tactus.core.tick;

import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** A phase of a tick, for Java Flight Recorder. */
@Name("tactus.TickPhase")
@Label("Tick Phase")
@Category("Tactus")
@StackTrace(false)
final class Phase extends Event {
  @Label("Phase")
  String phase;

  @Label("Cycle")
  long cycle;

  Phase(String phase, long cycle) {
    this.phase = phase;
    this.cycle = cycle;
  }
}
