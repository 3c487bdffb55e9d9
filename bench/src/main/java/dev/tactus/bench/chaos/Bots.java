package dev.tactus.bench.chaos;

import dev.tactus.bench.rig.Deployment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The bots of one run, each on a thread of its own. */
final class Bots implements AutoCloseable {
  private final Deployment site;
  private final SplittableRandom random;
  private final List<Bot> all = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();

  Bots(Deployment site, SplittableRandom random) {
    this.site = site;
    this.random = random;
  }

  Bot add(Bot.Game game) {
    Bot bot = new Bot(all.size(), game, site::gate, random.split());
    Thread thread = new Thread(bot, "bot");
    all.add(bot);
    threads.add(thread);
    thread.start();
    return bot;
  }

  /** Adds bots that play one short match after another. */
  void addShort(int count) {
    IntStream.range(0, count).forEach(number -> add(Bot.Game.shortOne(number)));
  }

  List<Bot> all() {
    return all;
  }

  /** Holds once each bot has made a move since this call. */
  Chaos.Condition haveAllMoved() {
    return haveMoved(all);
  }

  static Chaos.Condition haveMoved(List<Bot> bots) {
    List<Long> before = bots.stream().map(bot -> bot.moves.get()).toList();
    return () ->
        IntStream.range(0, before.size()).allMatch(i -> bots.get(i).moves.get() > before.get(i));
  }

  /** Has the bots finish their long matches and leave. The condition holds once all have. */
  Chaos.Condition dismiss() {
    all.forEach(Bot::dismiss);
    return () -> threads.stream().noneMatch(Thread::isAlive);
  }

  /** Ends the bots wherever they are. */
  @Override
  public void close() {
    threads.forEach(Thread::interrupt);
  }
}
