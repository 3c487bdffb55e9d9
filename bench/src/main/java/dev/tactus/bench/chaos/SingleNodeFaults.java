package dev.tactus.bench.chaos;

import dev.tactus.bench.chaos.LongFault.Outcome;
import dev.tactus.bench.plugin.Faulty;
import dev.tactus.bench.plugin.LongTally;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.SingleNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The long faults of a node that runs alone. */
final class SingleNodeFaults {
  private static final int OUT_OF_MEMORY = 3;
  private static final int MIB = 1024;
  private static final String HEAP = "-Xmx256m";

  /** The default of {@code worker_threads}. */
  private static final int WORKERS = Math.max(2, Runtime.getRuntime().availableProcessors());

  private SingleNodeFaults() {}

  private static SingleNode node(Lab lab, String javaOptions) throws IOException {
    return new SingleNode(
        lab, javaOptions, "plugins.lua.script_dir=" + lab.home().resolve("bench/chaos"));
  }

  static Outcome freeze(Lab lab, long seed) throws IOException, InterruptedException {
    SingleNode node = node(lab, "");
    try (Trial trial = new Trial(lab, node, seed)) {
      trial.startPlay();
      trial.bots.addShort(20 - trial.bots.all().size());
      trial.awaitPlay();
      trial.freeze(node.gate(), Duration.ofSeconds(20));
      return trial.finish();
    }
  }

  /** It freezes three times, since only a freeze in the middle of a tick can do harm. */
  static Outcome freezeLua(Lab lab, long seed) throws IOException, InterruptedException {
    SingleNode node = node(lab, "");
    try (Trial trial = new Trial(lab, node, seed)) {
      trial.startPlay();
      trial.bots.add(new Bot.Game("lua-tally", Map.of(), true));
      for (int i = 0; i < 3; i++) {
        trial.play(Duration.ofSeconds(1));
        trial.freeze(node.gate(), Duration.ofSeconds(6));
      }
      return trial.finish();
    }
  }

  /** First the disk gets space while the node runs, and then only after the node has stopped. */
  static Outcome fullDisk(Lab lab, long seed) throws IOException, InterruptedException {
    SingleNode node = node(lab, "");
    try (Trial trial = new Trial(lab, node, seed)) {
      trial.startPlay();
      limitFileSize(node, "1");
      Thread.sleep(20_000);
      trial.awaitLog("its record can't be written");
      limitFileSize(node, "unlimited");
      trial.play(Trial.BRIEF_PLAY);

      limitFileSize(node, "1");
      Thread.sleep(20_000);
      node.gate().close();
      node.boot();
      return trial.finish();
    }
  }

  private static void limitFileSize(SingleNode node, String bytes)
      throws IOException, InterruptedException {
    Trial.run(List.of("prlimit", "--pid=" + node.gate().pid(), "--fsize=" + bytes + ":"));
  }

  static Outcome fastLeak(Lab lab, long seed) throws IOException, InterruptedException {
    return leak(lab, seed, false, new Faulty.Leak(0, 4 * MIB, 0));
  }

  /** It starts with most of the heap gone, as after days, and the collector is left to thrash. */
  static Outcome slowLeak(Lab lab, long seed) throws IOException, InterruptedException {
    Outcome outcome = leak(lab, seed, false, new Faulty.Leak(190 * MIB, 64, MIB));
    Audit.require(
        lab.logs().contains("the collector takes most of the time"),
        "the node didn't exit for its thrashing collector");
    return outcome;
  }

  /** Each restore gets an empty heap, so only the deaths can show which match is at fault. */
  static Outcome leakWithSnapshots(Lab lab, long seed) throws IOException, InterruptedException {
    return leak(lab, seed, true, new Faulty.Leak(0, 4 * MIB, 0));
  }

  private static Outcome leak(Lab lab, long seed, boolean snapshots, Faulty.Leak leak)
      throws IOException, InterruptedException {
    SingleNode node = node(lab, HEAP);
    try (Trial trial = new Trial(lab, node, seed)) {
      trial.startPlay();
      FaultyMatch leaking = FaultyMatch.create(node, snapshots);
      leaking.ask(Faulty.LEAK, leak);
      trial.awaitContainment(leaking);
      return trial.finish(OUT_OF_MEMORY);
    }
  }

  /** Three healthy matches of 120 MiB meet a heap of 128 MiB, and then the usual one again. */
  static Outcome smallHeap(Lab lab, long seed) throws IOException, InterruptedException {
    SingleNode node = node(lab, "");
    try (Trial trial = new Trial(lab, node, seed)) {
      trial.startPlay();
      List<Bot> light = List.copyOf(trial.bots.all());
      playCostlyMoves(trial, 3, new LongTally.Options(0, 3 * MIB));
      node.gate().close();

      node.setJavaOptions("-Xmx128m");
      node.boot();
      trial.awaitLog("doesn't fit the heap");
      trial.await("the small matches to go on", Bots.haveMoved(light));
      trial.pass(Duration.ofSeconds(10));
      node.gate().close();

      node.setJavaOptions("");
      node.boot();
      return trial.finish(OUT_OF_MEMORY);
    }
  }

  /** Each stop lands somewhere in the first seconds of a replay that takes twelve. */
  static Outcome stopsInReplay(Lab lab, long seed) throws IOException, InterruptedException {
    SingleNode node = node(lab, "");
    SplittableRandom random = new SplittableRandom(seed);
    try (Trial trial = new Trial(lab, node, seed)) {
      trial.startPlay();
      playCostlyMoves(trial, 1, new LongTally.Options(300, 0));
      node.gate().kill();
      for (boolean isKill : List.of(false, false, true, true)) {
        node.boot();
        trial.await("the replay", () -> node.gate().log().contains(LongTally.STARTED));
        Thread.sleep(random.nextInt(500, 4000));
        if (isKill) {
          node.gate().kill();
        } else {
          node.gate().close();
        }
      }
      node.boot();
      return trial.finish();
    }
  }

  private static void playCostlyMoves(Trial trial, int matches, LongTally.Options costs)
      throws IOException, InterruptedException {
    List<Bot> bots = new ArrayList<>();
    for (int i = 0; i < matches; i++) {
      bots.add(trial.bots.add(Bot.Game.longOne(costs)));
    }
    trial.await(
        "the costly moves",
        () -> bots.stream().allMatch(bot -> bot.moves.get() >= LongTally.COSTLY_MOVES));
  }

  static Outcome killer(Lab lab, long seed) throws IOException, InterruptedException {
    SingleNode node = node(lab, "");
    try (Trial trial = new Trial(lab, node, seed)) {
      trial.startPlay();
      FaultyMatch killer = FaultyMatch.create(node, false);
      killer.ask(Faulty.HALT_SOON, true);
      trial.awaitContainment(killer);
      return trial.finish(Faulty.EXIT_STATUS);
    }
  }

  /** A room for each worker loops for ever. One does so again when restored, and the rest don't. */
  static Outcome stuck(Lab lab, long seed) throws IOException, InterruptedException {
    SingleNode node = node(lab, "");
    try (Trial trial = new Trial(lab, node, seed)) {
      trial.startPlay();
      FaultyMatch always = FaultyMatch.create(node, false);
      always.ask(Faulty.HANG_SOON, true);
      List<FaultyMatch> once = new ArrayList<>();
      for (int i = 1; i < WORKERS; i++) {
        once.add(FaultyMatch.create(node, false));
      }
      for (FaultyMatch match : once) {
        match.send(Faulty.HANG, true);
      }
      for (FaultyMatch match : once) {
        trial.awaitLog("#" + match.room() + " has been in one callback");
      }
      trial.awaitLog("#" + always.room() + " has been in one callback");
      trial.awaitPlay();
      for (FaultyMatch match : once) {
        Audit.require(
            match.ask(Faulty.PING, true).path("reason").asText().equals("paused"),
            "the bots didn't play while room " + match.room() + " was stuck");
      }

      trial.awaitContainment(always);
      for (FaultyMatch match : once) {
        Audit.require(
            match.ask(Faulty.PING, true).path("code").asInt() == 200,
            "room " + match.room() + " wasn't restored");
      }
      return trial.finish();
    }
  }

  /** A room for each worker gets a line of 8 kB, and runs into {@code max_run_time} with it. */
  static Outcome stuckLua(Lab lab, long seed) throws IOException, InterruptedException {
    SingleNode node = node(lab, "");
    try (Trial trial = new Trial(lab, node, seed)) {
      trial.startPlay();
      List<FaultyMatch> chats = new ArrayList<>();
      for (int i = 0; i < WORKERS; i++) {
        chats.add(FaultyMatch.create(node, "lua-chat", Map.of()));
      }
      for (FaultyMatch chat : chats) {
        chat.send(1, "a ".repeat(4000));
      }
      trial.pass(Duration.ofSeconds(1));
      trial.awaitPlay();
      Audit.require(!lab.logs().contains("max_run_time"), "the bots waited for the stuck rooms");
      for (FaultyMatch chat : chats) {
        trial.await(
            "room " + chat.room() + " to close",
            () -> chat.ask(1, "").path("reason").asText().equals("no_room"));
      }
      Audit.require(lab.logs().contains("max_run_time"), "no room ran out of time");
      return trial.finish();
    }
  }
}
