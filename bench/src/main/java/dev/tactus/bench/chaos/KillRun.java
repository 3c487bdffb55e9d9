package dev.tactus.bench.chaos;

import dev.tactus.bench.load.Caller;
import dev.tactus.bench.plugin.Economy;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.SingleNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Kills a node again and again while bots play and pay, and then accounts for every coin. */
public final class KillRun {
  private static final int BOTS_A_KIND = 4;
  private static final int LONGEST_PLAY_MILLIS = 2000;
  private static final int MOST_LOSSES_SHOWN = 30;

  /** {@code repeats} are of gifts and purchases that had been answered. */
  public record Outcome(
      long matches, long moves, long fees, long gifts, long purchases, long repeats) {}

  private final SingleNode node;
  private final SplittableRandom random;
  private final List<PayingBot> bots = new ArrayList<>();

  private KillRun(SingleNode node, long seed) {
    this.node = node;
    this.random = new SplittableRandom(seed);
    for (String kind : Economy.KINDS) {
      for (int i = 0; i < BOTS_A_KIND; i++) {
        bots.add(new PayingBot(bots.size(), kind, node, bots, random.split()));
      }
    }
  }

  /** Throws, with the seed and the losses, if there is any. */
  public static Outcome run(Lab lab, long seed, int kills)
      throws IOException, InterruptedException {
    String scripts = "plugins.lua.script_dir=" + lab.home().resolve("bench/kills");
    try (SingleNode node = new SingleNode(lab, "", scripts)) {
      KillRun run = new KillRun(node, seed);
      try {
        run.play(kills);
      } catch (IOException stalled) {
        throw new IOException(stalled.getMessage() + listOf(run.complaints()), stalled);
      }
      return run.audit();
    } catch (IOException failure) {
      throw new IOException("With seed " + seed + ", " + failure.getMessage(), failure);
    }
  }

  private void play(int kills) throws IOException, InterruptedException {
    ExecutorService threads = Executors.newFixedThreadPool(bots.size());
    try {
      node.gate().awaitReady();
      bots.forEach(threads::execute);
      for (int done = 0; done < kills; ) {
        int bootMillis = (int) node.gate().timeToReady().toMillis();
        awaitPlay("before kill " + (done + 1));
        killAfter(random.nextInt(LONGEST_PLAY_MILLIS), ++done);
        // One time in five, the next kill comes as the node boots or restores its matches.
        if (random.nextInt(5) == 0 && done < kills) {
          killAfter((int) (bootMillis * random.nextDouble(0.5, 1.5)), ++done);
        }
        node.gate().awaitReady();
      }
      bots.forEach(PayingBot::dismiss);
      threads.shutdown();
      Chaos.await("the bots to finish their matches", threads::isTerminated);
    } finally {
      threads.shutdownNow();
    }
  }

  private void awaitPlay(String when) throws IOException, InterruptedException {
    List<Long> before = bots.stream().map(bot -> bot.moves.get()).toList();
    Chaos.await(
        "every bot to move " + when,
        () ->
            IntStream.range(0, bots.size()).allMatch(i -> bots.get(i).moves.get() > before.get(i)));
  }

  private void killAfter(int millis, int number) throws IOException, InterruptedException {
    Thread.sleep(millis);
    Audit.require(node.gate().isAlive(), "the node ended by itself before kill " + number);
    System.err.printf("Kill %d, after %d ms%n", number, millis);
    node.gate().kill();
    node.boot();
  }

  private Outcome audit() throws IOException, InterruptedException {
    List<String> losses;
    try (Caller store = new Caller(node.gate().port())) {
      losses = new ArrayList<>(EconomyAudit.lossesOf(bots, store));
    }

    losses.addAll(complaints());
    Audit.require(
        losses.isEmpty(), "the audit found " + losses.size() + " losses:" + listOf(losses));
    List<String> rooms =
        bots.stream().flatMap(bot -> bot.movesByRoom.keySet().stream()).distinct().toList();
    Chaos.await("a finished record of each match", () -> hasRecordsOf(rooms));
    Trial.run(node.command("record", "verify", node.records().toString()));
    return new Outcome(
        rooms.size(),
        total(bot -> bot.moves.get()),
        total(bot -> bot.movesByRoom.size()),
        total(bot -> bot.gifts.size()),
        total(bot -> bot.purchases.size()),
        total(bot -> bot.repeats));
  }

  private List<String> complaints() {
    return bots.stream().flatMap(bot -> bot.complaints.stream()).toList();
  }

  private static String listOf(List<String> losses) {
    return losses.stream().limit(MOST_LOSSES_SHOWN).map("\n"::concat).collect(Collectors.joining());
  }

  private boolean hasRecordsOf(List<String> rooms) throws IOException {
    try (Stream<Path> files = Files.list(node.records())) {
      List<String> names = files.map(Path::toString).toList();
      return rooms.stream()
          .allMatch(room -> names.stream().anyMatch(name -> name.endsWith(room + ".rec")));
    }
  }

  private long total(ToLongFunction<PayingBot> count) {
    return bots.stream().mapToLong(count).sum();
  }
}
