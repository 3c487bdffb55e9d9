package dev.tactus.core.match;

import dev.tactus.api.Player;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A room's views of its state. Each is an output whenever it has changed. */
final class Views {
  private final Values values;
  private final Outbox outbox;
  private final Map<Player, Json> lastOwn = new HashMap<>();
  private @Nullable Json lastShared;
  @Nullable Supplier<?> shared;
  @Nullable Function<Player, ?> own;

  Views(Values values, Outbox outbox) {
    this.values = values;
    this.outbox = outbox;
  }

  void capture(List<Player> players) {
    if (shared != null) {
      lastShared = capture(null, shared.get(), lastShared);
    }
    Function<Player, ?> viewOf = own;
    if (viewOf != null) {
      for (Player player : players) {
        lastOwn.put(player, capture(player, viewOf.apply(player), lastOwn.get(player)));
      }
    }
  }

  private Json capture(@Nullable Player of, @Nullable Object view, @Nullable Json last) {
    Json json = values.encodeCanonically(view);
    if (last != null && Arrays.equals(json.json(), last.json())) {
      return last;
    }
    outbox.add(new Output.State(of, json));
    return json;
  }

  /** Each view as it was last captured. */
  List<Output> current() {
    List<Output> views = new ArrayList<>();
    if (lastShared != null) {
      views.add(new Output.State(null, lastShared));
    }
    lastOwn.forEach((player, json) -> views.add(new Output.State(player, json)));
    return views;
  }

  void forget(Player player) {
    lastOwn.remove(player);
  }
}
