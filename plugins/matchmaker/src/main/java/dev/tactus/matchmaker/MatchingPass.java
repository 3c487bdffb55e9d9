package dev.tactus.matchmaker;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.Player;
import dev.tactus.api.matchmaker.Lineup;
import dev.tactus.api.matchmaker.Matchmaking;
import dev.tactus.api.matchmaker.Terms;
import dev.tactus.api.matchmaker.Ticket;
import dev.tactus.api.service.ServiceContext;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the rule on each pool of waiting tickets, and books a room for each match. */
final class MatchingPass {
  private final ServiceContext context;
  private final Settings settings;
  private final Entries entries;
  private final FaultLog faults;
  private final RoomBooking booking;

  /** Pools whose game rule has not answered yet. Passes skip them, new tickets included. */
  private final Set<Pool> awaitingRule = new HashSet<>();

  MatchingPass(ServiceContext context, Settings settings, Entries entries) {
    this.context = context;
    this.settings = settings;
    this.entries = entries;
    this.faults = new FaultLog(context);
    this.booking = new RoomBooking(context, entries, faults);
  }

  void run() {
    Map<Pool, Map<Player, Entry>> pools = new LinkedHashMap<>();
    for (Entry entry : entries.all()) {
      if (entry.isAccepted() && !entry.busy && !awaitingRule.contains(entry.accepted().pool())) {
        pools
            .computeIfAbsent(entry.accepted().pool(), pool -> new LinkedHashMap<>())
            .put(entry.player, entry);
      }
    }
    Duration now = context.uptime();
    pools.forEach(
        (pool, waiting) -> {
          List<Ticket> tickets = waiting.values().stream().map(one -> ticket(one, now)).toList();
          if (pool.gameRule()) {
            askGame(pool, tickets, waiting);
          } else {
            seat(pool, NearestRatings.match(tickets, settings.fillTime()), waiting);
          }
        });
  }

  private Ticket ticket(Entry entry, Duration now) {
    Duration waited = now.minus(entry.since);
    return new Ticket(entry.player, entry.accepted().terms(), waited, settings.windowAfter(waited));
  }

  private void askGame(Pool pool, List<Ticket> tickets, Map<Player, Entry> waiting) {
    String name = Matchmaking.RULE + pool.kind();
    awaitingRule.add(pool);
    context
        .service(name)
        .call(name, tickets, Lineup[].class)
        .thenAccept(matches -> seat(pool, List.of(matches), waiting))
        .whenComplete(
            (done, failure) -> {
              awaitingRule.remove(pool);
              if (failure != null) {
                faults.report(pool.kind(), "its rule failed: " + failure.getMessage());
              }
            });
  }

  /** Checks each match first: a game's rule may be wrong, and players may leave while it runs. */
  private void seat(Pool pool, List<Lineup> matches, Map<Player, Entry> waiting) {
    for (Lineup match : matches) {
      int size = match.players().size();
      List<Entry> members =
          match.players().stream()
              .distinct()
              .map(waiting::get)
              .filter(entry -> entry != null && !entry.busy && allows(entry, size))
              .toList();
      if (size == 0 || members.size() < size) {
        faults.report(
            pool.kind(),
            "its rule made a match with a repeated or unknown player, or of a size out of range");
      } else if (members.stream().allMatch(entries::isLive)) {
        Object options =
            requireNonNullElse(match.options(), members.get(0).accepted().terms().options());
        booking.seat(pool.kind(), options, members);
      }
    }
  }

  private static boolean allows(Entry entry, int size) {
    Terms terms = entry.accepted().terms();
    return terms.minPlayers() <= size && size <= terms.maxPlayers();
  }
}
