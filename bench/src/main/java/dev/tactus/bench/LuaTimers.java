package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.LuaHost;
import java.io.IOException;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A million timeouts, set and fired by one Lua service, beside skynet. */
final class LuaTimers implements Benchmark {

  @Override
  public String name() {
    return "timers";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    BesideSkynet runs = BesideSkynet.run(lab, "timers 1000000", 5);
    ToDoubleFunction<LuaHost.Result> time =
        result -> result.get("register_s") + result.get("fire_s");
    ToDoubleFunction<LuaHost.Result> peak = result -> result.get("peak_rss_mib");
    return List.of(
        new Figure("Time to set and fire a million Lua timeouts", runs.tactus(time), "%.2f s"),
        new Figure("The same on skynet", runs.skynet(time), "%.2f s"),
        new Figure("Time, Tactus over skynet", runs.ratio(time), "%.2fx").under(0.25),
        new Figure("Peak RSS of the process", runs.tactus(peak), "%,.0f MiB"),
        new Figure("The same on skynet", runs.skynet(peak), "%,.0f MiB"),
        new Figure("Peak RSS, Tactus over skynet", runs.ratio(peak), "%.2fx").under(0.25));
  }
}
