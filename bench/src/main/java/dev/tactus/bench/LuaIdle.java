package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.LuaHost;
import java.io.IOException;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The resident memory that a process gains for each Lua service with nothing to do. */
final class LuaIdle implements Benchmark {

  @Override
  public String name() {
    return "lua-idle";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    BesideSkynet runs = BesideSkynet.run(lab, "idle 10000", 3);
    ToDoubleFunction<LuaHost.Result> size = result -> result.get("rss_kb_per_service");
    ToDoubleFunction<LuaHost.Result> starts = result -> result.get("spawns_per_s");
    return List.of(
        new Figure("RSS for each idle Lua service", runs.tactus(size), "%.1f KiB").under(100),
        new Figure("The same on skynet", runs.skynet(size), "%.1f KiB"),
        new Figure("Lua services started", runs.tactus(starts), "%,.0f/s"),
        new Figure("The same on skynet", runs.skynet(starts), "%,.0f/s"));
  }
}
