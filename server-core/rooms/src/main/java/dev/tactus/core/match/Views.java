package dev.tactus.core.match;

import dev.tactus.api.Player;
import dev.tactus.core.service.OutOfMemory;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.RecordFormat;
import dev.tactus.core.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A room's views of its state. Each is an output whenever it has changed. */
final class Views {
  private final Values values;
  private final Outbox outbox;

  /** Each view as it was last captured, by its player. The shared view's key is null. */
  private final Map<@Nullable Player, Json> last = new HashMap<>();

  /** The views whose last capture failed, under the same keys. */
  private final Set<@Nullable Player> failing = new HashSet<>(0);

  @Nullable Supplier<?> shared;
  @Nullable Function<Player, ?> own;

  Views(Values values, Outbox outbox) {
    this.values = values;
    this.outbox = outbox;
  }

  /**
   * A view that fails affects no other, and is reported only when it begins to fail. In format 1,
   * the first failure is thrown.
   */
  void capture(List<Player> players, Consumer<Throwable> report) {
    if (shared != null) {
      capture(null, shared, report);
    }
    Function<Player, ?> viewOf = own;
    if (viewOf != null) {
      for (Player player : players) {
        capture(player, () -> viewOf.apply(player), report);
      }
    }
  }

  private void capture(@Nullable Player of, Supplier<?> view, Consumer<Throwable> report) {
    Json json;
    try {
      json = values.show(view.get());
    } catch (Throwable failure) {
      if (values.format() == RecordFormat.V1) {
        throw failure;
      }
      OutOfMemory.rethrow(failure);
      last.remove(of); // A match that is restored now wouldn't have it either.
      if (failing.add(of)) {
        report.accept(failure);
      }
      return;
    }
    failing.remove(of);
    Json before = last.get(of);
    if (before == null || !Arrays.equals(json.json(), before.json())) {
      last.put(of, json);
      outbox.add(new Output.State(of, json));
    }
  }

  boolean isAnyFailing() {
    return !failing.isEmpty();
  }

  /** Each view as it was last captured. */
  List<Output> current() {
    List<Output> views = new ArrayList<>();
    last.forEach((player, json) -> views.add(new Output.State(player, json)));
    return views;
  }

  void forget(Player player) {
    last.remove(player);
    failing.remove(player);
  }
}
