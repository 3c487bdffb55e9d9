package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.LuaHost;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** The runs of one Lua workload on Tactus, and on skynet if there is one, in turns. */
record BesideSkynet(List<LuaHost.Result> onTactus, List<LuaHost.Result> onSkynet) {
  /** Every other round skynet goes first, so drift favours no side. */
  static BesideSkynet run(Lab lab, String workload, int rounds)
      throws IOException, InterruptedException {
    Optional<LuaHost> skynet = lab.skynet();
    List<LuaHost.Result> ours = new ArrayList<>();
    List<LuaHost.Result> theirs = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      if (round % 2 == 0) {
        ours.add(lab.tactusForLua("").run(workload));
      }
      if (skynet.isPresent()) {
        theirs.add(skynet.get().run(workload));
      }
      if (round % 2 != 0) {
        ours.add(lab.tactusForLua("").run(workload));
      }
    }
    return new BesideSkynet(ours, theirs);
  }

  Samples tactus(ToDoubleFunction<LuaHost.Result> figure) {
    return new Samples(onTactus.stream().map(figure::applyAsDouble).toList());
  }

  /** Empty if there is no skynet, which the table shows as skipped. */
  Samples skynet(ToDoubleFunction<LuaHost.Result> figure) {
    return new Samples(onSkynet.stream().map(figure::applyAsDouble).toList());
  }
}
