package dev.tactus.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends one input a tick, and shows its effect before the room has answered. It comes from {@link
 * Room#predict}, and is safe on any thread.
 *
 * @param <T> what is predicted
 */
public final class Prediction<T> {
  /** Sampling stops when the pending inputs are worth this much more than a round trip. */
  private static final double MAX_AHEAD_MILLIS = 500;

  /** Inputs that come faster share a message, to stay under the server's limit on messages. */
  private static final double MIN_SEND_MILLIS = 15;

  /** A glide lasts this long past the next input's time, so that a late timer doesn't stop it. */
  private static final double TIMER_SLACK_MILLIS = 5;

  private final Room room;
  private final Inputs inputs;
  private final Loop loop;
  private final GameRules<T, ?> rules;
  private final double period;
  private final Pacer pacer;
  private final Smoother smoother;
  private List<Subscription> subscriptions = List.of();
  private Loop.Timer timer = Loop.Timer.NONE;
  private volatile boolean isStopped;

  Prediction(Room room, Inputs inputs, Loop loop, Predictor<T, ?> given) {
    this.room = room;
    this.inputs = inputs;
    this.loop = loop;
    this.rules = new GameRules<>(given, loop);
    this.period = 1000.0 / room.tickHertz();
    this.pacer = new Pacer(period);
    this.smoother = new Smoother(new Blender(given.blending), given.snap, period, loop);
  }

  /** Call on the loop. */
  void start() {
    subscriptions =
        List.of(
            room.updateListeners.add(this::onState),
            room.onPaused(paused -> pacer.reset()),
            room.onClosed(how -> stop()));
    replay(inputs.pending());
    sample();
  }

  /**
   * What to draw now: it moves evenly between ticks, and corrections fade in. It is null while
   * {@code select} finds nothing.
   *
   * @throws IllegalArgumentException if the type refuses a smoothed value
   */
  public @Nullable T value() {
    return read(smoother.value());
  }

  /** The value after the last input, with no smoothing. */
  public @Nullable T latest() {
    return read(smoother.target());
  }

  private @Nullable T read(JsonNode tree) {
    return tree.isMissingNode() ? null : Data.ofTree(tree).as(rules.type);
  }

  /**
   * How far the last state moved the prediction. It stays 0 while the step agrees with the room.
   */
  public double correction() {
    return smoother.correction();
  }

  /** Sends no more inputs. The end of the seat does this too. */
  public void stop() {
    isStopped = true;
    loop.execute(
        () -> {
          timer.cancel();
          subscriptions.forEach(Subscription::cancel);
        });
  }

  private void onState(StateDecoder.Update update) {
    List<Inputs.Pending> pending = inputs.pending();
    pacer.onState(update, pending, loop.millis());
    replay(pending);
  }

  private void replay(List<Inputs.Pending> pending) {
    smoother.correct(rules.after(rules.select(room.state()), pending));
  }

  private void sample() {
    double now = loop.millis();
    List<Inputs.Pending> added = new ArrayList<>();
    while (pacer.due() <= now) {
      double at = pacer.take(now);
      Inputs.Pending input = mayGoOn() ? rules.sample(inputs, at) : null;
      if (input != null) {
        added.add(input);
      }
    }
    double wait = Math.max(MIN_SEND_MILLIS, pacer.due() - now);
    if (!added.isEmpty()) {
      inputs.send();
      smoother.step(rules.after(smoother.target(), added), now + wait + TIMER_SLACK_MILLIS);
    }
    timer = loop.afterMillis(now + wait - loop.millis(), this::sample);
  }

  private boolean mayGoOn() {
    double ahead = (inputs.pending().size() - room.syncEvery()) * period - inputs.roundTrip();
    return !isStopped && !room.state().isAbsent() && inputs.hasRoom() && ahead <= MAX_AHEAD_MILLIS;
  }
}
