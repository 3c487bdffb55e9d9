package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.util.List;

/** Calls between 100 pairs of Lua services, beside skynet on the same script. */
final class LuaCalls implements Benchmark {

  @Override
  public String name() {
    return "lua-calls";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    BesideSkynet runs = BesideSkynet.run(lab, "warmed 5 100 2", "pingpong 100 2", new Rounds(0, 5));
    Samples ours = runs.tactus(result -> result.get("round_trips_per_s"));
    Samples theirs = runs.skynet(result -> result.get("round_trips_per_s"));
    return List.of(
        new Figure("Tactus", ours, "%,.0f/s"),
        new Figure("skynet", theirs, "%,.0f/s"),
        new Figure("Tactus over skynet", ours.over(theirs), "%.2fx").atLeast(0.7));
  }
}
