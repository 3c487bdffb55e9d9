package dev.tactus.client;

import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The player's part of a game's rules, for {@link Room#predict}. Each method changes this object,
 * and returns it; a room reads it once.
 *
 * <pre>{@code
 * Prediction<Ship> mine =
 *     room.predict(
 *         new Predictor<>(Ship.class, Steer.class)
 *             .input(controls::read)
 *             .select(state -> state.as(World.class).ships().get(client.player()))
 *             .step(Ship::moved));
 * }</pre>
 *
 * <p>The three functions run where the client's listeners do. One that throws is logged, and costs
 * only its own result.
 *
 * @param <T> what is predicted, read and written as by {@link Data#as}
 * @param <I> an input: a plain value or a generated message
 */
public final class Predictor<T, I> {
  final Class<T> type;
  final Class<I> inputType;
  @Nullable Supplier<@Nullable I> input;
  @Nullable Function<Data, @Nullable T> select;
  @Nullable BiFunction<T, I, T> step;
  Blending blending = new Blending();
  OptionalDouble snap = OptionalDouble.empty();

  /** It still needs {@link #input}, {@link #select} and {@link #step}. */
  public Predictor(Class<T> type, Class<I> inputType) {
    this.type = type;
    this.inputType = inputType;
  }

  /** Reads the controls, once a tick. If it gives null, that tick has no input. */
  public Predictor<T, I> input(Supplier<@Nullable I> controls) {
    input = controls;
    return this;
  }

  /** Finds what the inputs move in a state, or null. */
  public Predictor<T, I> select(Function<Data, @Nullable T> finder) {
    select = finder;
    return this;
  }

  /**
   * Does what the room's {@code onInput} does. It gets copies, so it may change the value and
   * return it. It runs many times for each input.
   */
  public Predictor<T, I> step(BiFunction<T, I, T> rule) {
    step = rule;
    return this;
  }

  /** Which numbers are smoothed, in place of x, y and z. */
  public Predictor<T, I> blending(Blending fields) {
    blending = fields;
    return this;
  }

  /**
   * A jump longer than this isn't smoothed. By default that goes for a correction that would take
   * over half a second at the value's top speed.
   */
  public Predictor<T, I> snap(double distance) {
    if (!(distance >= 0)) {
      throw new IllegalArgumentException("snap must be a distance, not " + distance);
    }
    snap = OptionalDouble.of(distance);
    return this;
  }
}
