package dev.tactus.core.match;

import dev.tactus.core.journal.Input;
import java.util.HashSet;
import java.util.Set;

/** Notes which of a step's inputs take a seat away or close the room. */
final class DepartureLog {
  private final RoomCalls calls;
  private final Set<Integer> inputs = new HashSet<>(0);
  private int count;
  private int countBeforeInput;
  private boolean awaitsAllCalls;

  DepartureLog(RoomCalls calls) {
    this.calls = calls;
  }

  void onStepBegins() {
    calls.onStepBegins();
    inputs.clear();
    count = 0;
    countBeforeInput = 0;
    awaitsAllCalls = false;
  }

  void onUnseated() {
    count++;
  }

  /** For a close, and for a leave that finds the seat gone: its hook may have run steps ago. */
  void awaitAllCalls() {
    count++;
    awaitsAllCalls = true;
  }

  /** A join is answered before the room's first push to the player, so it never waits. */
  void afterInput(int number, Input input) {
    if (count > countBeforeInput && !input.hasJoin()) {
      inputs.add(number);
    }
    countBeforeInput = count;
  }

  Departures ofLastStep() {
    return count == 0
        ? Departures.NONE
        : new Departures(Set.copyOf(inputs), calls.openChains(awaitsAllCalls));
  }
}
