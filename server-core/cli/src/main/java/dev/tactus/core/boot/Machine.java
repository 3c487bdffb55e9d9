package dev.tactus.core.boot;

import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.config.Conf;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.io.RealWeb;
import dev.tactus.core.io.Web;
import dev.tactus.core.link.NodeNetwork;
import dev.tactus.core.link.TcpNetwork;
import dev.tactus.core.net.EventLoops;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.service.WorkerPool;
import dev.tactus.core.service.Workers;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.SystemScheduler;
import dev.tactus.core.value.Entropy;
import java.security.SecureRandom;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;

/**
 * The time, the threads, the web and the randomness that a node runs on: real ones, or a
 * simulation.
 *
 * @param disk for the store and the recorders, which no game's blocking work may hold up
 * @param replays for restoring matches, which nothing else may hold up
 */
public record Machine(
    Scheduler clock,
    Workers workers,
    Executor blocking,
    Executor disk,
    Executor replays,
    BiFunction<ClusterConf, EventLoops, NodeNetwork> network,
    Web web,
    Entropy entropy,
    Runnable shutdown) {

  private static final int POOL_SIZE = 16;

  public static Machine real(Conf conf) {
    SystemScheduler clock = new SystemScheduler();
    WorkerPool workers = new WorkerPool(conf.workerThreads(), clock);
    BlockingPool blocking = new BlockingPool("blocking", POOL_SIZE);
    BlockingPool disk = new BlockingPool("disk", POOL_SIZE);
    BlockingPool replays = new BlockingPool("replay", Math.max(4, 2 * conf.workerThreads()));
    return new Machine(
        clock,
        workers,
        blocking,
        disk,
        replays,
        (cluster, loops) -> new TcpNetwork(cluster, loops, disk),
        new RealWeb(blocking, conf.limits().maxFetchBytes()),
        new Entropy(new SecureRandom()),
        () -> {
          blocking.close();
          disk.close();
          replays.close();
          workers.close();
          clock.close();
        });
  }

  /** Replaces the threads that run games' code, so that none keeps an unloaded plugin's objects. */
  void renewThreads() {
    workers.renewThreads();
    for (Executor executor : List.of(blocking, replays)) {
      if (executor instanceof BlockingPool pool) {
        pool.renewThreads();
      }
    }
  }

  public static Machine simulated(Simulation simulation, Random seeded, Web web) {
    return new Machine(
        simulation,
        simulation,
        simulation,
        simulation,
        simulation,
        (cluster, loops) -> new TcpNetwork(cluster, loops, simulation),
        web,
        new Entropy(seeded),
        () -> {});
  }
}
