package dev.tactus.core.load;

import dev.tactus.core.journal.Opening;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the players of one record did, and when. */
public final class Script {
  /** Null for a foreign record. */
  final @Nullable Opening opening;

  final List<BotAction> cues;
  final int parts;

  /** From one start to the next. */
  final long nanos;

  Script(@Nullable Opening opening, List<BotAction> cues, long nanos) {
    this.opening = opening;
    this.cues = List.copyOf(cues);
    this.parts = cues.stream().mapToInt(BotAction::part).max().orElse(-1) + 1;
    this.nanos = nanos;
  }

  /** How many bots play it in full; none if it has nothing to send. */
  public int parts() {
    return parts;
  }

  public boolean isForeign() {
    return opening == null;
  }

  public boolean hasProtobuf() {
    return cues.stream().anyMatch(cue -> cue.act() == BotAction.Act.SAY_PROTOBUF);
  }
}
