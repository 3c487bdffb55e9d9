package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code bench/run [NAME]...}: exits 0 if every target is met, 1 if not, 2 on an unknown name. */
public final class Bench {
  private static final List<Benchmark> ALL =
      List.of(
          new Requests(),
          new GateRequests(),
          new PingPong(),
          new Calls(),
          new WebSocketRooms(),
          StateSync.ships(),
          StateSync.fog(),
          new Lossy(),
          new ColdStart("cold-start", 0),
          new ColdStart("cold-start-busy", Runtime.getRuntime().availableProcessors()),
          new ManyRooms(),
          new Recording(),
          new Recovering(),
          new Moves(),
          new RemoteCalls(),
          new LongChaos(),
          new Kills(),
          new Failovers(),
          new Latency(),
          new Floods(),
          new Capacity(),
          new Allocation(),
          new ManyConnections(),
          new RoomScaling(),
          new TimerScaling(),
          new RecordScaling(),
          new IdleConnection(),
          new IdleService(),
          new IdleNode(),
          new LuaCalls(),
          new LuaIdle(),
          new LuaChurn(),
          new LuaTimers(),
          new Start(),
          new Mending(),
          new Soak());

  private Bench() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> known = ALL.stream().map(Benchmark::name).toList();
    List<String> chosen = arguments.length == 0 ? known : List.of(arguments);
    for (String name : chosen) {
      if (!known.contains(name)) {
        System.err.printf("There is no benchmark '%s'. Choose from %s.%n", name, known);
        System.exit(2);
      }
    }
    Runtime.getRuntime().addShutdownHook(new Thread(Bench::stopServers));

    Path home = Path.of(System.getProperty("tactus.home"));
    Table table = new Table();
    Chart chart = new Chart();
    for (String name : chosen) {
      System.err.println("Running " + name + "...");
      try (Lab lab = new Lab(home, name)) {
        List<Figure> figures = ALL.get(known.indexOf(name)).run(lab);
        table.add(name, figures);
        chart.add(name, figures);
      }
    }
    System.out.print(table.render());
    if (!chart.isEmpty()) {
      Path file = home.resolve(System.getProperty("bench.chart"));
      Files.writeString(file, chart.render());
      System.err.println("The chart is " + file);
    }
    System.exit(table.meetsTargets() ? 0 : 1);
  }

  /** Kills the servers, so that an interrupted run leaves none behind. */
  private static void stopServers() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
  }
}
