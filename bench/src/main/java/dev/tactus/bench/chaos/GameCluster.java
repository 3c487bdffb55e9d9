package dev.tactus.bench.chaos;

import dev.tactus.bench.chaos.Fault.Victim;
import dev.tactus.bench.rig.Deployment;
import dev.tactus.bench.rig.LocalCluster;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A cluster that has a process for each {@link Victim}. */
record GameCluster(LocalCluster processes) implements Deployment {
  /** Starts the nodes, each with these settings. */
  GameCluster start(String... settings) throws IOException {
    List<Victim> nodes = Stream.of(Victim.values()).filter(one -> one != Victim.REDIS).toList();
    nodes.forEach(node -> processes.add(node.id, node.roles, settings));
    processes.start(nodes.stream().mapToInt(node -> node.id).toArray());
    return this;
  }

  @Override
  public Server gate() {
    return processes.node(Victim.GATE.id);
  }

  @Override
  public Path records() {
    return processes.dataDir(Victim.MGR_AND_RECORD.id).resolve("records");
  }

  @Override
  public List<String> command(String... words) {
    return processes.command(Victim.MGR_AND_RECORD.id, words);
  }

  @Override
  public List<Server> replaceDead() throws IOException {
    List<Server> dead = new ArrayList<>();
    for (Victim node : List.of(Victim.FIRST_GAME, Victim.SECOND_GAME)) {
      if (!processes.node(node.id).isAlive()) {
        dead.add(processes.node(node.id));
        processes.replace(node.id);
      }
    }
    return dead;
  }

  @Override
  public void close() {
    processes.close();
  }
}
