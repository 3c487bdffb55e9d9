package dev.tactus.bench.chaos;

import dev.tactus.bench.rig.LocalCluster;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** One thing that happens to one process, which then comes back. */
public record Fault(Blow blow, Victim victim) {
  public enum Blow {
    KILL(0),
    STOP(0),
    HICCUP(0),
    /** Long enough for the other nodes to declare the victim lost. */
    PAUSE(2200);

    final int leastMillis;

    Blow(int leastMillis) {
      this.leastMillis = leastMillis;
    }
  }

  public enum Victim {
    REDIS(0, ""),
    MGR_AND_RECORD(1, "mgr, record"),
    GATE(2, "gate, login"),
    FIRST_GAME(3, "game"),
    SECOND_GAME(4, "game");

    final int id;
    final String roles;

    Victim(int id, String roles) {
      this.id = id;
      this.roles = roles;
    }
  }

  /** Each blow for each victim. */
  public static List<Fault> all() {
    return Stream.of(Blow.values())
        .flatMap(blow -> Stream.of(Victim.values()).map(victim -> new Fault(blow, victim)))
        .toList();
  }

  void strike(LocalCluster cluster, Duration absence) throws IOException, InterruptedException {
    Server process = victim == Victim.REDIS ? cluster.redis() : cluster.node(victim.id);
    switch (blow) {
      case KILL -> process.kill();
      case STOP -> process.close();
      case HICCUP, PAUSE -> process.setFrozen(true);
    }
    Thread.sleep(absence.toMillis());
    if (blow == Blow.HICCUP || blow == Blow.PAUSE) {
      process.setFrozen(false);
    } else if (victim == Victim.REDIS) {
      cluster.restartRedis();
    } else {
      cluster.start(victim.id);
    }
  }
}
