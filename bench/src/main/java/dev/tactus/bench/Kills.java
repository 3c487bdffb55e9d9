package dev.tactus.bench;

import dev.tactus.bench.chaos.KillRun;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.util.List;

/** A hundred kills of a node under play and payments. {@code CHAOS_SEED} picks their moments. */
final class Kills implements Benchmark {
  @Override
  public String name() {
    return "kills";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    long seed = Long.parseLong(System.getenv().getOrDefault("CHAOS_SEED", "1"));
    int kills = new Rounds(0, 100).counted();
    KillRun.Outcome outcome = KillRun.run(lab, seed, kills);
    return List.of(
        count("kills", kills),
        count("matches, each finished, paid and verified", outcome.matches()),
        count("moves, each kept", outcome.moves()),
        count("entry fees, each charged once", outcome.fees()),
        count("gifts, each given once", outcome.gifts()),
        count("purchases, each made once", outcome.purchases()),
        count("repeats that got their first answer", outcome.repeats()));
  }

  private static Figure count(String what, long count) {
    return new Figure(what, new Samples(List.of((double) count)), "%,.0f");
  }
}
