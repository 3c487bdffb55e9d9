package dev.tactus.core.match;

import dev.tactus.api.Player;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.Scale;
import dev.tactus.core.capture.Weigher;
import dev.tactus.core.capture.Weights;
import dev.tactus.core.service.OutOfMemory;
import dev.tactus.core.value.Values;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Has the game weigh the entities of each player's view. When it does so depends on the match
 * alone, so a replay makes the same calls.
 */
final class ViewWeights {
  private final Weigher weigher;
  private final Outbox outbox;
  private final Function<Player, Scale> scales;
  private final Consumer<Throwable> report;
  private final Map<Player, Output.Weighed> last = new HashMap<>();
  private boolean hasFailed;

  ViewWeights(
      Values values, Outbox outbox, Function<Player, Scale> scales, Consumer<Throwable> report) {
    this.weigher = new Weigher(values);
    this.outbox = outbox;
    this.scales = scales;
    this.report = report;
  }

  /** Only the match's first failure is reported, since the next player's is probably the same. */
  void onCaptured(Player player, @Nullable Object view, Capture capture, boolean hasChanged) {
    if (!hasChanged && last.containsKey(player)) {
      return;
    }
    Weights weights = Weights.EQUAL;
    try {
      weights = weigher.weigh(view, capture, scales.apply(player));
    } catch (Throwable failure) {
      OutOfMemory.rethrow(failure);
      if (!hasFailed) {
        hasFailed = true;
        report.accept(failure);
      }
    }
    Output.Weighed weighed = new Output.Weighed(player, weights);
    last.put(player, weighed);
    outbox.add(weighed);
  }

  Collection<Output.Weighed> current() {
    return last.values();
  }

  void forget(Player player) {
    last.remove(player);
  }
}
