package dev.tactus.core.boot;

import dev.tactus.core.config.Conf;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.io.RealWeb;
import dev.tactus.core.io.Web;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.service.WorkerPool;
import dev.tactus.core.service.Workers;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.SystemScheduler;
import dev.tactus.core.value.Entropy;
import java.security.SecureRandom;
import java.util.Random;
import java.util.concurrent.Executor;

/**
 * The time, the threads, the web and the randomness that a node runs on: real ones, or a
 * simulation.
 *
 * @param disk for the store and the recorders, which no game's blocking work may hold up
 */
public record Machine(
    Scheduler clock,
    Workers workers,
    Executor blocking,
    Executor disk,
    Web web,
    Entropy entropy,
    Runnable shutdown) {

  public static Machine real(Conf conf) {
    SystemScheduler clock = new SystemScheduler();
    WorkerPool workers = new WorkerPool(conf.workerThreads(), clock);
    BlockingPool blocking = new BlockingPool("blocking");
    BlockingPool disk = new BlockingPool("disk");
    return new Machine(
        clock,
        workers,
        blocking,
        disk,
        new RealWeb(blocking, conf.limits().maxFetchBytes()),
        new Entropy(new SecureRandom()),
        () -> {
          blocking.close();
          disk.close();
          workers.close();
          clock.close();
        });
  }

  public static Machine simulated(Simulation simulation, Random seeded, Web web) {
    return new Machine(
        simulation, simulation, simulation, simulation, web, new Entropy(seeded), () -> {});
  }
}
