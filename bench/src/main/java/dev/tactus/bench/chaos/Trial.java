package dev.tactus.bench.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.bench.plugin.LongTally;
import dev.tactus.bench.rig.Deployment;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The setting of one {@link LongFault}: servers, bots that play short and long matches on them, and
 * a supervisor that replaces dead processes during each wait.
 */
final class Trial implements AutoCloseable {
  private static final int SHORT_MATCHES = 8;
  private static final int LONG_MATCHES = 4;
  private static final int MOST_DEATHS = 6;
  private static final Duration PATIENCE = Duration.ofMinutes(4);
  private static final long POLL_MILLIS = 100;

  /** Longer than a short match. */
  static final Duration BRIEF_PLAY = Duration.ofSeconds(3);

  /** How long play must go on, with no death, after a faulty match has been suspended. */
  private static final Duration CALM = Duration.ofSeconds(10);

  private static final Pattern ROOM = Pattern.compile("(?m)^\\s*(?:\\d{1,4}\\s+)?(\\d{5,})\\b");

  final Bots bots;

  private final Lab lab;
  private final Deployment site;
  private final List<Server> dead = new ArrayList<>();

  /** Closing the trial closes the deployment. */
  Trial(Lab lab, Deployment site, long seed) {
    this.lab = lab;
    this.site = site;
    this.bots = new Bots(site, new SplittableRandom(seed));
  }

  void startPlay() throws IOException, InterruptedException {
    site.gate().awaitReady();
    bots.addShort(SHORT_MATCHES);
    for (int i = 0; i < LONG_MATCHES; i++) {
      bots.add(Bot.Game.longOne(new LongTally.Options(0, 0)));
    }
    play(BRIEF_PLAY);
  }

  /** Waits until every bot has moved, and then lets them play for this long. */
  void play(Duration time) throws IOException, InterruptedException {
    awaitPlay();
    pass(time);
  }

  void awaitPlay() throws IOException, InterruptedException {
    await("every bot to play", bots.haveAllMoved());
  }

  /** Waits until one of the servers has logged this. */
  void awaitLog(String text) throws IOException, InterruptedException {
    await("the log to say: " + text, () -> lab.logs().contains(text));
  }

  void pass(Duration time) throws IOException, InterruptedException {
    long end = System.nanoTime() + time.toNanos();
    await(time + " to pass", () -> System.nanoTime() - end > 0);
  }

  void freeze(Server process, Duration time) throws IOException, InterruptedException {
    process.setFrozen(true);
    pass(time);
    process.setFrozen(false);
  }

  void await(String what, Chaos.Condition condition) throws IOException, InterruptedException {
    long began = System.nanoTime();
    while (!condition.holds()) {
      Audit.require(
          System.nanoTime() - began < PATIENCE.toNanos(), "it waited in vain for " + what);
      Thread.sleep(POLL_MILLIS);
      dead.addAll(site.replaceDead());
      Audit.require(dead.size() <= MOST_DEATHS, "processes kept dying as it waited for " + what);
    }
  }

  /** Waits until the servers have suspended this match, and no other, and then closes it. */
  void awaitContainment(FaultyMatch match) throws IOException, InterruptedException {
    awaitLog("Room " + match.room() + " is suspended, and will be tried again");
    int deaths;
    do {
      deaths = dead.size();
      play(CALM);
    } while (dead.size() > deaths);
    String listing = admin("suspended");
    Set<String> suspended =
        ROOM.matcher(listing).results().map(row -> row.group(1)).collect(Collectors.toSet());
    Audit.require(
        suspended.equals(Set.of(match.room())),
        "only room " + match.room() + " should be suspended:\n" + listing);
    admin("close", match.room());
  }

  String admin(String operation, String... arguments) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of("admin", operation));
    words.addAll(List.of(arguments));
    return run(site.command(words.toArray(String[]::new)));
  }

  static String run(List<String> command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    Audit.require(process.waitFor() == 0, String.join(" ", command) + " says:\n" + output);
    return output;
  }

  /** Ends the play and audits it. A process may have died only with one of these statuses. */
  LongFault.Outcome finish(Integer... statuses) throws IOException, InterruptedException {
    play(BRIEF_PLAY);
    awaitPlay();
    await("the bots to finish their matches", bots.dismiss());
    List<Integer> exits = dead.stream().map(Server::exitStatus).toList();
    Audit.require(List.of(statuses).containsAll(exits), "processes exited with " + exits);
    return new LongFault.Outcome(new Audit(site).of(bots.all()), dead.size());
  }

  @Override
  public void close() {
    bots.close();
    site.close();
  }
}
