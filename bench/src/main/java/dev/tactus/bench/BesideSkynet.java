package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.LuaHost;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** The runs of one Lua workload on Tactus, and on skynet if there is one, in turns. */
record BesideSkynet(List<LuaHost.Result> onTactus, List<LuaHost.Result> onSkynet) {
  /**
   * skynet goes first in every other round, so that drift in the machine's speed favours neither
   * side.
   */
  static BesideSkynet run(Lab lab, String workload, int rounds)
      throws IOException, InterruptedException {
    return run(lab, workload, workload, new Rounds(0, rounds));
  }

  static BesideSkynet run(Lab lab, String forTactus, String forSkynet, Rounds rounds)
      throws IOException, InterruptedException {
    Optional<LuaHost> skynet = lab.skynet();
    List<LuaHost.Result> ours = new ArrayList<>();
    List<LuaHost.Result> theirs = new ArrayList<>();
    for (int round = 0; round < rounds.counted(); round++) {
      if (round % 2 == 0) {
        ours.add(lab.tactusForLua("").run(forTactus));
      }
      if (skynet.isPresent()) {
        theirs.add(skynet.get().run(forSkynet));
      }
      if (round % 2 != 0) {
        ours.add(lab.tactusForLua("").run(forTactus));
      }
    }
    return new BesideSkynet(ours, theirs);
  }

  /** Tactus's figure over skynet's, in each round. */
  Samples ratio(ToDoubleFunction<LuaHost.Result> figure) {
    return tactus(figure).over(skynet(figure));
  }

  Samples tactus(ToDoubleFunction<LuaHost.Result> figure) {
    return new Samples(onTactus.stream().map(figure::applyAsDouble).toList());
  }

  /** Empty if there is no skynet, which the table shows as skipped. */
  Samples skynet(ToDoubleFunction<LuaHost.Result> figure) {
    return new Samples(onSkynet.stream().map(figure::applyAsDouble).toList());
  }
}
