package dev.tactus.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Predictor}'s functions on copies, so that they can't change a state or an input
 * that will be replayed. One that throws is logged, at most once a second.
 */
final class GameRules<T, I> {
  private static final System.Logger LOG = System.getLogger(Client.class.getName());

  final Class<T> type;

  private final Class<I> inputType;
  private final Supplier<@Nullable I> input;
  private final Function<Data, @Nullable T> select;
  private final BiFunction<T, I, T> step;
  private final Loop loop;
  private final Map<String, Double> loggedAt = new HashMap<>();

  GameRules(Predictor<T, I> given, Loop loop) {
    this.type = given.type;
    this.inputType = given.inputType;
    this.input = required(given.input, "input");
    this.select = required(given.select, "select");
    this.step = required(given.step, "step");
    this.loop = loop;
  }

  private static <F> F required(@Nullable F function, String name) {
    if (function == null) {
      throw new IllegalArgumentException("a Predictor needs the function " + name);
    }
    return function;
  }

  /** Reads the controls into the pending inputs, and returns the input if there is one. */
  Inputs.@Nullable Pending sample(Inputs inputs, double at) {
    try {
      I read = input.get();
      return read == null ? null : inputs.add(Data.of(read), at);
    } catch (RuntimeException | AssertionError failure) {
      log("input", failure);
      return null;
    }
  }

  /** What the inputs move, or the missing node. */
  JsonNode select(Data state) {
    try {
      T found = state.isAbsent() ? null : select.apply(state);
      return found == null ? MissingNode.getInstance() : Data.of(found).asTree();
    } catch (RuntimeException | AssertionError failure) {
      log("select", failure);
      return MissingNode.getInstance();
    }
  }

  JsonNode after(JsonNode start, List<Inputs.Pending> inputs) {
    if (start.isMissingNode()) {
      return start;
    }
    try {
      T value = Data.ofTree(start).as(type);
      for (Inputs.Pending next : inputs) {
        T stepped = step.apply(value, next.data().as(inputType));
        value = stepped == null ? value : stepped;
      }
      return Data.of(value).asTree();
    } catch (RuntimeException | AssertionError failure) {
      log("step", failure);
      return start;
    }
  }

  private void log(String function, Throwable failure) {
    double now = loop.millis();
    if (now - loggedAt.getOrDefault(function, Double.NEGATIVE_INFINITY) >= 1000) {
      loggedAt.put(function, now);
      LOG.log(System.Logger.Level.ERROR, "A prediction's " + function + " threw", failure);
    }
  }
}
