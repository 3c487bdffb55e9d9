package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.LuaHost;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.util.List;

/** Whether memory stays flat while 100,000 Lua services start and end. */
final class LuaChurn implements Benchmark {
  /**
   * Resident from the start, so growth is native; and so small that a leak in Java would fill it.
   */
  private static final String FIXED_HEAP =
      "-Xms48m -Xmx48m -XX:+AlwaysPreTouch -XX:+ExitOnOutOfMemoryError";

  @Override
  public String name() {
    return "lua-churn";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    LuaHost tactus = lab.tactusForLua(FIXED_HEAP);
    Samples bytes =
        new Rounds(0, 1).repeat(() -> tactus.run("churn 100000").get("rss_bytes_per_service"));
    return List.of(
        new Figure("RSS left by each Lua service that has ended", bytes, "%,.0f B").under(256));
  }
}
