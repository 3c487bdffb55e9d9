package dev.tactus.core.replay;

import com.google.protobuf.TextFormat;
import dev.tactus.core.journal.Input;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A replay has done something other than its record says. */
public final class Divergence extends Exception {
  private static final long serialVersionUID = 1;
  private static final int SHOWN_INPUTS = 20;
  private static final int SHOWN_LENGTH = 300;

  private final long tick;
  private final transient List<Input> inputs;

  Divergence(long tick, List<Input> inputs, String how, @Nullable Throwable cause) {
    super("the replay differs at tick " + tick + ": " + how, cause, false, false);
    this.tick = tick;
    this.inputs = inputs;
  }

  /** This divergence, reworded for a replay that differs only when it starts from a snapshot. */
  Divergence afterSnapshotOf(long snapshotTick) {
    return new Divergence(
        tick,
        inputs,
        "it does so only when it goes on from the snapshot of step "
            + snapshotTick
            + ", so that lacks some of the room's state",
        getCause());
  }

  public long tick() {
    return tick;
  }

  /** Lines for a game's author: what differs, that step's inputs, and where to look. */
  public List<String> report() {
    List<String> lines = new ArrayList<>(List.of(String.valueOf(getMessage())));
    lines.add(inputs.isEmpty() ? "That step has no inputs." : "The inputs of that step:");
    inputs.stream().limit(SHOWN_INPUTS).map(Divergence::describe).forEach(lines::add);
    if (inputs.size() > SHOWN_INPUTS) {
      lines.add("  and " + (inputs.size() - SHOWN_INPUTS) + " more");
    }
    lines.add("The usual causes, in that step or in an earlier one whose effect was hidden:");

    lines.add("  an object that rooms share: keep it in the room, or call a service");
    lines.add("  in a test, a provider that is a lambda or an object with fields: give its class");
    lines.add(
        "  in a match of 0.1.0, the wall clock, new Random() or the order of a hash collection");
    return lines;
  }

  private static String describe(Input input) {
    String text = TextFormat.printer().emittingSingleLine(true).printToString(input).strip();
    return "  " + (text.length() > SHOWN_LENGTH ? text.substring(0, SHOWN_LENGTH) + "..." : text);
  }
}
