package dev.tactus.core.load;

import dev.tactus.core.journal.Opening;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the players of one record did, and when. */
public final class Script {
  /** Null for a foreign record. */
  final @Nullable Opening opening;

  final List<BotAction> actions;
  final int parts;

  /** The length of one round of the script. */
  final long nanos;

  Script(@Nullable Opening opening, List<BotAction> actions, long nanos) {
    this.opening = opening;
    this.actions = List.copyOf(actions);
    this.parts = actions.stream().mapToInt(BotAction::part).max().orElse(-1) + 1;
    this.nanos = nanos;
  }

  /** How many bots it takes to play all of its players. 0 if it has nothing to send. */
  public int parts() {
    return parts;
  }

  public boolean isForeign() {
    return opening == null;
  }

  public boolean hasProtobuf() {
    return actions.stream().anyMatch(action -> action.act() == BotAction.Act.SAY_PROTOBUF);
  }
}
