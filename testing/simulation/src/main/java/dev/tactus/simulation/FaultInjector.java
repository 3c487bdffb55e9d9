package dev.tactus.simulation;

import dev.tactus.simulation.client.Bot;
import dev.tactus.simulation.client.Client;
import dev.tactus.simulation.cluster.Cluster;
import dev.tactus.simulation.cluster.Host;
import dev.tactus.simulation.game.TestGame;
import dev.tactus.simulation.world.Condition;
import dev.tactus.simulation.world.EventQueue;
import dev.tactus.simulation.world.NodeProcess;
import dev.tactus.simulation.world.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;

/** Begins faults at places that the seed chooses, and ends them. */
final class FaultInjector {
  private static final Runnable NOTHING = all(List.of());
  private static final List<Integer> REDISES = List.of(Cluster.JOURNAL, Cluster.STORE);

  private final Cluster cluster;
  private final EventQueue events;
  private final List<Bot> bots;
  private int open;
  private int newestBuild = 1;
  private boolean isReloading;

  FaultInjector(Cluster cluster, List<Bot> bots) {
    this.cluster = cluster;
    this.events = cluster.events;
    this.bots = bots;
  }

  /** Whether each fault has ended, and each node that it took down has booted again. */
  boolean isCalm() {
    return open == 0;
  }

  void schedule(Fault fault, Duration delay, Duration length) {
    open++;
    events.after(
        delay,
        () -> {
          Runnable end = begin(fault, events.pick(cluster.hosts()));
          events.after(
              length,
              () -> {
                events.log(() -> "FAULT ends: " + fault);
                end.run();
                open--;
              });
        });
  }

  /** Returns what ends the fault. One that makes no sense for the host just now does nothing. */
  Runnable begin(Fault fault, Host host) {
    List<Integer> others =
        cluster.hosts().stream().map(one -> one.number).filter(one -> one != host.number).toList();
    int other = events.pick(others);
    NodeProcess process = host.process();
    events.log(() -> "FAULT " + fault + " at " + host + " (its peer is " + other + ")");
    return switch (fault) {
      case KILL -> process.isAlive() ? restartAfter(host::kill, host) : NOTHING;
      case POWER_CUT -> cutPower(host);
      case FREEZE -> process.frozen.begin();
      case STOP -> host.takesOrders() ? restartAfter(host::stop, host) : NOTHING;
      case REDIS_AWAY_FOR_ALL -> takeRedis(cluster.hosts(), REDISES);
      case REDIS_AWAY_FOR_ONE -> takeRedis(List.of(host), REDISES);
      case ONE_PRIMARY_AWAY ->
          takeRedis(
              events.oneIn(2) ? cluster.hosts() : List.of(host), List.of(events.pick(REDISES)));
      case RECONNECT -> reconnect(events.pick(bots).client);
      case DRAIN -> host.takesOrders() ? host.drain() : NOTHING;
      case ONE_WAY_CUT -> cluster.network.wire(host.number, other).cut.begin();
      case TWO_WAY_CUT -> between(host, List.of(other), wire -> wire.cut);
      case ISOLATION -> between(host, others, wire -> wire.cut);
      case RESET -> reset(host, other);
      case FIREWALL ->
          all(List.of(between(host, List.of(other), wire -> wire.refusing), reset(host, other)));
      case DELAY ->
          between(host, events.pick(List.of(List.of(other), others, REDISES)), wire -> wire.slow);
      case CONGESTION -> cluster.network.wire(host.number, other).congested.begin();
      case SLOW_REPLAYS ->
          all(cluster.hosts().stream().map(one -> one.process().slowReplays.begin()).toList());
      case UNREADABLE_JOURNAL -> process.unreadableJournal.begin();
      case MOVE -> move(host, others);
      case RELOAD -> reload(host);
    };
  }

  private static Runnable all(List<Runnable> ends) {
    return () -> ends.forEach(Runnable::run);
  }

  private Runnable between(Host host, List<Integer> others, Function<Wire, Condition> fault) {
    return all(
        others.stream()
            .flatMap(
                other ->
                    Stream.of(
                        cluster.network.wire(host.number, other),
                        cluster.network.wire(other, host.number)))
            .map(wire -> fault.apply(wire).begin())
            .toList());
  }

  private static Runnable restartAfter(Runnable end, Host host) {
    end.run();
    return () -> {
      if (!host.process().isAlive()) {
        host.start();
      }
    };
  }

  private static Runnable cutPower(Host host) {
    NodeProcess process = host.process();
    process.frozen.begin();
    return () -> {
      if (process.isAlive()) {
        restartAfter(host::kill, host).run();
      }
    };
  }

  private Runnable takeRedis(List<Host> hosts, List<Integer> away) {
    int way = events.random.nextInt(3);
    events.log(
        () ->
            "FAULT Redis " + away + List.of(" refuses", " hears nothing", " isn't heard").get(way));
    List<Runnable> ends = new ArrayList<>();
    for (Host host : hosts) {
      for (int redis : away) {
        Wire out = cluster.network.wire(host.number, redis);
        ends.add(
            List.of(out.refusing, out.cut, cluster.network.wire(redis, host.number).cut)
                .get(way)
                .begin());
      }
    }
    return all(ends);
  }

  private Runnable reconnect(Client client) {
    if (events.oneIn(3)) {
      client.forgetToken();
    }
    client.connectAnywhere();
    return NOTHING;
  }

  /** The link is slow first, so that it has messages to lose. */
  private Runnable reset(Host host, int other) {
    Runnable speedUp = between(host, List.of(other), wire -> wire.slow);
    events.after(
        Duration.ofMillis(events.random.nextInt(300)),
        () -> {
          cluster.network.reset(host.number, other);
          speedUp.run();
        });
    return NOTHING;
  }

  /** Half of the moves are over slow links, while services write to the rooms. */
  private Runnable move(Host host, List<Integer> others) {
    if (!host.takesOrders()) {
      return NOTHING;
    }
    host.rooms().forEach(room -> host.move(room, OptionalInt.empty()));
    if (events.oneIn(2)) {
      return NOTHING;
    }
    others.forEach(each -> host.get(TestGame.WRITE));
    return between(host, others, wire -> wire.slow);
  }

  /** Builds are ordered by when they are first shared, so a newer one waits for the last reload. */
  private Runnable reload(Host host) {
    if (host.takesOrders() && !isReloading) {
      isReloading = true;
      newestBuild += host.build() == newestBuild ? 1 : 0;
      host.reload(newestBuild);
      isReloading = false;
    }
    return NOTHING;
  }
}
