package dev.tactus.example.guess;

import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import java.util.concurrent.ThreadLocalRandom;

/** Everyone hunts the same secret number, until someone finds it or the round's time is up. */
final class GuessGame implements Service {
  static final int TYPE = 2001;
  static final int GUESS = 1;

  record Guess(int number) {}

  record Hint(String hint, int round, int guesses) {}

  private final ServiceContext context;
  private final GuessPlugin.Settings settings;
  private int round;
  private int secret;
  private int guesses;
  private long roundTimer;

  GuessGame(ServiceContext context, GuessPlugin.Settings settings) {
    this.context = context;
    this.settings = settings;
    context.publicRoute(TYPE, GUESS, Guess.class, this::guess);
    startRound();
  }

  private void guess(Request<Guess> request) {
    int number = request.data().number();
    if (number < 1 || number > settings.highest()) {
      request.refuse("out_of_range", "Guess a number from 1 to " + settings.highest() + ".");
    } else if (number == secret) {
      request.reply(new Hint("correct", round, ++guesses));
      startRound();
    } else {
      request.reply(new Hint(number < secret ? "higher" : "lower", round, ++guesses));
    }
  }

  private void startRound() {
    round++;
    guesses = 0;
    secret = 1 + ThreadLocalRandom.current().nextInt(settings.highest());
    context.timers().cancel(roundTimer);
    roundTimer = context.timers().after(settings.roundTime(), this::startRound);
  }
}
