package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Results;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import dev.tactus.bench.soak.Clients;
import dev.tactus.bench.soak.ReloadedFiles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Whether a node keeps serving, with flat memory, through 20 minutes of good clients, bad clients
 * and reloads.
 */
final class Soak implements Benchmark {
  private static final Rounds READINGS = new Rounds(0, 120);
  private static final Duration INTERVAL = Duration.ofSeconds(10);
  private static final int READINGS_PER_RELOAD = 3;
  private static final int UNLOAD_SECONDS = 60;
  private static final double MIB = 1 << 20;
  private static final int HEAP_MIB = 96;

  /** Resident from the start, so the rest of RSS is native. */
  private static final String FIXED_HEAP =
      "-Xms%dm -Xmx%<dm -XX:+AlwaysPreTouch -XX:+ExitOnOutOfMemoryError".formatted(HEAP_MIB);

  private record Reading(double heapMib, double nativeMib, long threads, long descriptors) {
    static Reading of(Server node) throws IOException, InterruptedException {
      return new Reading(
          node.liveHeapBytes() / MIB,
          node.residentBytes() / MIB - HEAP_MIB,
          node.threads(),
          node.descriptors());
    }
  }

  @Override
  public String name() {
    return "soak";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    ReloadedFiles editions = new ReloadedFiles(lab);
    Server node =
        lab.nodeWithJavaOptions(
            FIXED_HEAP,
            editions.jarsSetting(),
            editions.scriptsSetting(),
            "limits.messages_per_second=200");
    Results<Reading> readings;
    Clients.Outcome outcome;
    try (Clients clients = new Clients(node.port(), node.webPort())) {
      readings = watch(node, editions, clients);
      outcome = clients.dismiss();
    }
    audit(node, editions);

    List<Figure> figures = new ArrayList<>();
    figures.addAll(flat("Live heap", readings.samples(Reading::heapMib), ".1f MiB", 1));
    figures.addAll(flat("Native memory", readings.samples(Reading::nativeMib), ".1f MiB", 16));
    figures.addAll(flat("Threads", readings.samples(Reading::threads), ".0f", 4));
    figures.addAll(flat("Descriptors", readings.samples(Reading::descriptors), ".0f", 8));
    figures.add(single("Visits, each with a resume", (double) outcome.visits(), "%,.0f"));
    figures.add(
        single(
            "Longest wait of a good client",
            (double) outcome.longestWait().toMillis(),
            "%,.0f ms"));
    figures.add(single("Bad clients cut off", (double) outcome.cuts(), "%,.0f"));
    figures.add(single("Reloads, each unloaded", editions.count(), "%,.0f"));
    return figures;
  }

  private static Results<Reading> watch(Server node, ReloadedFiles editions, Clients clients)
      throws IOException, InterruptedException {
    return Results.of(
        READINGS,
        round -> {
          long due = System.nanoTime() + INTERVAL.toNanos();
          clients.check();
          Reading reading = Reading.of(node);
          System.err.printf(
              "%4d s: heap %.1f MiB, native %.1f MiB, %d threads, %d descriptors, %d s of CPU%n",
              round * INTERVAL.toSeconds(),
              reading.heapMib(),
              reading.nativeMib(),
              reading.threads(),
              reading.descriptors(),
              node.cpuTime().toSeconds());
          if (round % READINGS_PER_RELOAD == 0) {
            editions.changeJar();
          } else if (round % READINGS_PER_RELOAD == 1) {
            editions.changeScripts();
          }
          TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
          return reading;
        });
  }

  private static void audit(Server node, ReloadedFiles editions)
      throws IOException, InterruptedException {
    for (int waited = 0; ReloadedFiles.unloadedIn(node.log()) < editions.count(); waited++) {
      if (waited == UNLOAD_SECONDS) {
        throw new IOException(
            "The soak failed: %d changes unloaded only %d generations"
                .formatted(editions.count(), ReloadedFiles.unloadedIn(node.log())));
      }
      TimeUnit.SECONDS.sleep(1);
    }
    Optional<String> complaint =
        node.log()
            .lines()
            .filter(line -> line.contains("ERROR") || line.contains("lingers"))
            .findFirst();
    if (complaint.isPresent()) {
      throw new IOException("The soak failed: the node logged " + complaint.get());
    }
  }

  /** The last quarter, and its growth over the second. The first is the node's warm-up. */
  private static List<Figure> flat(String what, Samples all, String format, double mostGrowth) {
    Samples last = quarter(all, 3);
    double growth = last.median() - quarter(all, 1).median();
    return List.of(
        new Figure(what + " in the last quarter", last, "%" + format),
        single("Its growth since the second", growth, "%+" + format).under(mostGrowth));
  }

  private static Samples quarter(Samples all, int which) {
    int count = all.values().size();
    return new Samples(all.values().subList(count * which / 4, (count * (which + 1) + 3) / 4));
  }

  private static Figure single(String what, double value, String format) {
    return new Figure(what, new Samples(List.of(value)), format);
  }
}
