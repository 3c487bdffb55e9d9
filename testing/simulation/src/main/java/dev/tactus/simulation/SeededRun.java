package dev.tactus.simulation;

import dev.tactus.core.config.Conf;
import dev.tactus.simulation.client.Bot;
import dev.tactus.simulation.cluster.Cluster;
import dev.tactus.simulation.cluster.Roles;
import dev.tactus.simulation.cluster.Settings;
import dev.tactus.simulation.world.EventQueue;
import dev.tactus.simulation.world.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One seed's run: a small cluster plays through faults, then without them, and is then checked. */
public final class SeededRun {

  /** Each has every role twice, so that it can play without any one node. */
  private static final List<List<List<Conf.Role>>> LAYOUTS =
      List.of(
          List.of(Roles.ALL, Roles.ALL),
          List.of(Roles.ALL, Roles.ALL, Roles.ALL),
          List.of(Roles.FRONT, Roles.ALL, Roles.GAME),
          List.of(Roles.FRONT, Roles.FRONT, Roles.GAME, Roles.GAME),
          List.of(Roles.FRONT, Roles.FRONT, Roles.GAME, Roles.GAME, Roles.GAME));

  private static final List<Fault> LASTING =
      List.of(Fault.KILL, Fault.FREEZE, Fault.REDIS_AWAY_FOR_ONE);
  private static final Duration FAULTS_BEGIN_WITHIN = Duration.ofSeconds(8);
  private static final Duration SHORTEST_FAULT = Duration.ofMillis(200);
  private static final Duration LONGEST_FAULT = Duration.ofSeconds(10);
  private static final Duration RECOVERY_LIMIT = Duration.ofSeconds(60);

  /**
   * A player who stays away for longer than the resume window rightly loses their seat. So the
   * window outlasts the faults, unless none of them can take a player's connection.
   */
  private static final Settings SHORT_WINDOW =
      new Settings(Settings.QUICK.heartbeat(), Duration.ofSeconds(3));

  private final EventQueue events;
  private final Cluster cluster;
  private final boolean keepsPlayers;
  private final List<Bot> bots = new ArrayList<>();
  private final FaultInjector faults;

  private SeededRun(Cluster cluster, boolean keepsPlayers) {
    this.events = cluster.events;
    this.cluster = cluster;
    this.keepsPlayers = keepsPlayers;
    this.faults = new FaultInjector(cluster, bots);
  }

  /**
   * Returns the digest of the run, or throws a {@link Violation}.
   *
   * @param log gets each line of the run's log, or is null if none is wanted
   */
  public static long run(long seed, @Nullable Consumer<String> log) {
    EventQueue events = new EventQueue(seed, log);
    boolean keepsPlayers = events.oneIn(6);
    try (Cluster cluster = new Cluster(events, keepsPlayers ? SHORT_WINDOW : Settings.QUICK)) {
      new SeededRun(cluster, keepsPlayers).play();
    }
    return events.digest();
  }

  private void play() {
    cluster.start(events.pick(LAYOUTS));
    List<String> codes = new ArrayList<>();
    for (String name :
        List.of("ann", "bob", "cat", "dan").subList(0, events.random.nextInt(2, 5))) {
      bots.add(new Bot(name, cluster, codes, !keepsPlayers));
    }
    bots.forEach(Bot::start);
    if (events.oneIn(4)) {
      cluster.hosts().forEach(host -> host.process().poolFull.begin());
    }
    events.run(Duration.ofSeconds(1));
    scheduleFaults();
    require(faults::isCalm, () -> "a node never ends its boot, reload or stop");
    if (events.oneIn(25)) {
      // Play goes on until the timers that the faults have set are due.
      events.run(cluster.settings.resumeWindow());
    }
    Runnable end =
        !keepsPlayers && events.oneIn(4)
            ? faults.begin(events.pick(LASTING), events.pick(cluster.hosts()))
            : () -> {};
    events.log(() -> "Everything must now play");
    bots.forEach(Bot::proveAndFinish);
    require(
        () -> bots.stream().allMatch(Bot::hasFinished),
        () -> "play doesn't go on: " + bots.stream().filter(bot -> !bot.hasFinished()).toList());
    end.run();
    cluster.checkAtEnd(RECOVERY_LIMIT);
    bots.forEach(bot -> bot.client.seats.checkAtEnd());
    events.throwIfViolated();
  }

  /** A run has only a few kinds of fault, so that each meets the others of its run often. */
  private void scheduleFaults() {
    List<Fault> allowed =
        Stream.of(Fault.values()).filter(fault -> !keepsPlayers || !fault.dropsPlayers).toList();
    List<Fault> kinds =
        Stream.generate(() -> events.pick(allowed)).limit(events.random.nextInt(2, 7)).toList();
    long begins = 0;
    for (int left = events.random.nextInt(3, 13); left > 0; left--) {
      // Some faults follow another closely, to hit the recovery from it.
      begins =
          events.oneIn(3)
              ? begins + events.between(Duration.ofMillis(1), Duration.ofMillis(500)).toNanos()
              : events.random.nextLong(FAULTS_BEGIN_WITHIN.toNanos());
      faults.schedule(
          events.pick(kinds),
          Duration.ofNanos(begins),
          events.between(SHORTEST_FAULT, LONGEST_FAULT));
    }
  }

  private void require(BooleanSupplier condition, Supplier<String> otherwise) {
    events.require(condition, RECOVERY_LIMIT, otherwise);
  }
}
