package dev.tactus.bench;

import static java.util.Objects.requireNonNull;

import dev.tactus.bench.flood.FloodProcess;
import dev.tactus.bench.flood.FloodProcess.Kind;
import dev.tactus.bench.flood.TimedPlayers;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Results;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** How much slower players' requests are while strangers flood their node. */
final class Floods implements Benchmark {
  private static final Rounds ROUNDS = new Rounds(2, 3);

  /** Long enough for connections that are cut off to come back once. */
  private static final Duration TRIAL = Duration.ofSeconds(8);

  /** The 99th percentile in milliseconds, and the flood's traffic. */
  private record Trial(double p99, double megabytes) {}

  private record Round(double calm, Map<Kind, Trial> floods) {
    Trial of(Kind kind) {
      return requireNonNull(floods.get(kind));
    }
  }

  @Override
  public String name() {
    return "floods";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Path scripts = lab.newFolder();
    Path file = Files.createDirectory(scripts.resolve("web")).resolve("game.data");
    Files.write(file, new byte[FloodProcess.FILE_BYTES]);
    Server node =
        lab.nodeWithJavaOptions(
            "-Xmx256m", "limits.messages_per_second=200", "plugins.lua.script_dir=" + scripts);
    Results<Round> rounds;
    try (TimedPlayers players = new TimedPlayers(node.port())) {
      rounds = Results.of(ROUNDS, number -> round(node, players));
    } finally {
      Files.delete(file);
    }
    Samples calm = rounds.samples(Round::calm);
    List<Figure> figures = new ArrayList<>(List.of(new Figure("Calm p99", calm, "%.2f ms")));
    for (Kind kind : Kind.values()) {
      Samples p99 = rounds.samples(round -> round.of(kind).p99());
      Samples traffic = rounds.samples(round -> round.of(kind).megabytes());
      figures.add(new Figure(describe(kind) + ": p99", p99, "%.2f ms"));
      figures.add(new Figure(describe(kind) + ": over calm", p99.over(calm), "%.2fx").under(2));
      figures.add(new Figure(describe(kind) + ": traffic", traffic, "%,.0f MB"));
    }
    return figures;
  }

  private static String describe(Kind kind) {
    return switch (kind) {
      case TINY_FRAMES -> "One-byte frames";
      case UNFINISHED_FRAMES -> "Unfinished frames";
      case DOWNLOADS -> "Downloads";
    };
  }

  private static Round round(Server node, TimedPlayers players)
      throws IOException, InterruptedException {
    Map<Kind, Trial> floods = new EnumMap<>(Kind.class);
    for (Kind kind : Kind.values()) {
      int port = kind == Kind.DOWNLOADS ? node.webPort() : node.port();
      try (FloodProcess flood = new FloodProcess(kind, port, TRIAL)) {
        AtomicLong bytes = new AtomicLong();
        double p99 = players.slowestPercent(TRIAL, () -> bytes.addAndGet(flood.run()));
        floods.put(kind, new Trial(p99, (double) bytes.get() / 1e6));
      }
    }
    Thread.sleep(500); // The node is still closing the last flood's connections.
    return new Round(players.slowestPercent(TRIAL, () -> 0), floods);
  }
}
