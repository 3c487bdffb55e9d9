package dev.tactus.bench.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.bench.load.Caller;
import dev.tactus.bench.plugin.Bank;
import dev.tactus.bench.rig.Deployment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Cross-checks what the bots saw, what the bank paid, and the finished records. */
record Audit(Deployment site) {
  private static final Pattern RECORD = Pattern.compile(".*tally-(\\d+).*\\.rec");

  Chaos.Outcome of(List<Bot> bots) throws IOException, InterruptedException {
    List<String> complaints = bots.stream().flatMap(bot -> bot.complaints.stream()).toList();
    require(complaints.isEmpty(), String.join("; ", complaints));
    Map<String, List<Integer>> seen = new HashMap<>();
    bots.forEach(bot -> seen.putAll(bot.seen));
    try (Caller bank = new Caller(site.gate().port())) {
      Chaos.await(
          "a record of each match that a bot played", () -> recorded().containsAll(seen.keySet()));
      Chaos.await(
          "as many records as closes", () -> read(bank, Bank.CLOSES).asInt() == recorded().size());
      List<String> rooms = recorded();
      long moves = 0;
      for (String room : rooms) {
        moves += movesOf(room, read(bank, room), seen.getOrDefault(room, List.of()));
      }
      long coins = read(bank, Bank.COINS).asLong();
      require(coins == moves, "the bank paid " + coins + " coins for " + moves + " moves");
      verifyRecords();
      return new Chaos.Outcome(rooms.size(), moves);
    }
  }

  private static int movesOf(String room, JsonNode close, List<Integer> seen) throws IOException {
    List<Integer> outcome = Bot.numbersOf(close.path("outcome"));
    require(
        close.path("reason").asText().equals("finished"), "room " + room + " closed as " + close);
    require(
        Bot.continues(outcome, seen),
        "room " + room + " showed " + seen + " and ended with " + outcome);
    require(
        Set.copyOf(outcome).size() == outcome.size(),
        "room " + room + " took a move twice: " + outcome);
    return outcome.size();
  }

  private static JsonNode read(Caller bank, String key) throws IOException {
    return bank.call(Bank.TYPE, Bank.READ, key).path(0);
  }

  /** The room of each finished file. */
  private List<String> recorded() throws IOException {
    try (Stream<Path> files = Files.list(site.records())) {
      return files
          .map(file -> RECORD.matcher(file.getFileName().toString()))
          .filter(Matcher::matches)
          .map(name -> name.group(1))
          .toList();
    }
  }

  private void verifyRecords() throws IOException, InterruptedException {
    Process verify =
        new ProcessBuilder(site.command("record", "verify", site.records().toString()))
            .redirectErrorStream(true)
            .start();
    String report = new String(verify.getInputStream().readAllBytes(), UTF_8);
    require(
        verify.waitFor() == 0 && !report.contains("lacks its end"),
        "record verify says:\n" + report);
  }

  static void require(boolean holds, String otherwise) throws IOException {
    if (!holds) {
      throw new IOException(otherwise);
    }
  }
}
