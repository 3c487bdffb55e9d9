package dev.tactus.core.match;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Player;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.Capturer;
import dev.tactus.core.service.OutOfMemory;
import dev.tactus.core.value.BadValueException;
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
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A room's views of its state. Each is an output whenever it has changed. */
final class Views {
  private final Values values;
  private final Outbox outbox;
  private final LongSupplier tick;

  /** Made at the first capture, since many rooms have no views. */
  private @Nullable Capturer capturer;

  /** Each view as it was last captured, by its player. The shared view's key is null. */
  private final Map<@Nullable Player, Output.State> last = new HashMap<>();

  /** The views whose last capture failed, under the same keys. */
  private final Set<@Nullable Player> failing = new HashSet<>(0);

  @Nullable Supplier<?> shared;
  @Nullable Function<Player, ?> own;
  @Nullable Budget budget;
  @Nullable ViewWeights weights;
  @Nullable ViewHistory history;

  /**
   * A client sends inputs only once it has a state, so a room that takes them always has a view.
   */
  boolean isRequired;

  Views(Values values, Outbox outbox, LongSupplier tick) {
    this.tick = tick;
    this.values = values;
    this.outbox = outbox;
  }

  /**
   * A view that fails affects no other, and is reported only when it begins to fail. In format 1,
   * the first failure is thrown.
   */
  void capture(List<Player> players, Consumer<Throwable> report) {
    if (capturer != null) {
      capturer.onStepBegins();
    }
    if (shared != null) {
      capture(null, shared, own == null ? players : List.of(), report);
    } else if (own == null && isRequired) {
      capture(null, Map::of, players, report);
    }
    Function<Player, ?> viewOf = own;
    if (viewOf != null) {
      for (Player player : players) {
        capture(
            player,
            () -> viewOf.apply(player),
            weights == null ? List.of() : List.of(player),
            report);
      }
    }
  }

  private void capture(
      @Nullable Player of, Supplier<?> view, List<Player> seenBy, Consumer<Throwable> report) {
    Object shown;
    Output.State state;
    try {
      shown = view.get();
      state = stateOf(of, shown);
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
    Output.State before = last.get(of);
    boolean hasChanged = before == null || !isSame(before, state);
    if (hasChanged) {
      last.put(of, state);
      outbox.add(state);
      if (history != null) {
        history.add(of, tick.getAsLong(), state.view());
      }
    }
    if (weights != null) {
      for (Player player : seenBy) {
        weights.onCaptured(player, shown, state.view(), hasChanged);
      }
    }
  }

  private Output.State stateOf(@Nullable Player of, @Nullable Object view) {
    if (values.format() == RecordFormat.V1) {
      Json json = values.show(view);
      return new Output.State(of, parseOrNull(json), json);
    }
    if (capturer == null) {
      capturer = new Capturer(values);
    }
    return new Output.State(of, capturer.capture(view), null);
  }

  /** A step of format 1 must succeed whenever its view can be printed, even as broken JSON. */
  private static Capture parseOrNull(Json json) {
    try {
      return Capture.parse(json);
    } catch (BadValueException unreadable) {
      return new Capture(Capture.Null.NULL);
    }
  }

  private static boolean isSame(Output.State before, Output.State after) {
    Json old = before.printed();
    Json now = after.printed();
    return (old != null && now != null)
        ? Arrays.equals(old.json(), now.json())
        : before.view().equals(after.view());
  }

  /**
   * The player's view as it was {@code lag} 256ths of a tick ago; as it is, if they have just come.
   */
  Capture seenBy(Player player, long lag) {
    if (history == null) {
      throw new IllegalStateException(
          "a room needs rewind(...) in its constructor to know what a player saw");
    }
    Capture past = history.at(own == null ? null : player, tick.getAsLong(), lag);
    if (past != null) {
      return past;
    }
    Object present =
        own != null
            ? own.apply(player)
            : requireNonNull(shared, "the room has no view to rewind").get();
    return stateOf(player, present).view();
  }

  boolean isAnyFailing() {
    return !failing.isEmpty();
  }

  /** Each view as it was last captured. */
  List<Output> current() {
    List<Output> outputs = new ArrayList<>(last.values());
    if (weights != null) {
      outputs.addAll(weights.current());
    }
    return outputs;
  }

  void forget(Player player) {
    last.remove(player);
    failing.remove(player);
    if (history != null) {
      history.forget(player);
    }
    if (weights != null) {
      weights.forget(player);
    }
  }
}
