package dev.tactus.bench.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.bench.load.Caller;
import dev.tactus.bench.plugin.Economy;
import dev.tactus.bench.plugin.Wallets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out from the bots' own books what each must have, and compares that with the store. */
final class EconomyAudit {
  private static final String TROPHIES = "trophies";

  private final Caller store;
  private final List<String> losses = new ArrayList<>();
  private final Map<Wallets.Place, Long> expected = new HashMap<>();

  private EconomyAudit(Caller store) {
    this.store = store;
  }

  /** A sentence for each loss. The bots must have ended. */
  static List<String> lossesOf(List<PayingBot> bots, Caller store)
      throws IOException, InterruptedException {
    EconomyAudit audit = new EconomyAudit(store);
    Map<String, List<JsonNode>> seen = new LinkedHashMap<>();
    for (PayingBot bot : bots) {
      audit.enterBooksOf(bot);
      bot.movesByRoom.forEach(
          (room, moves) -> seen.computeIfAbsent(room, id -> new ArrayList<>()).addAll(moves));
    }
    for (Map.Entry<String, List<JsonNode>> match : seen.entrySet()) {
      audit.checkMatch(match.getKey(), match.getValue());
    }
    for (PayingBot bot : bots) {
      audit.checkWallet(bot.player());
      audit.checkItems(bot);
    }
    return audit.losses;
  }

  private void enterBooksOf(PayingBot bot) {
    expect(bot.player(), Wallets.COINS, (long) -Economy.FEE * bot.movesByRoom.size());
    for (Wallets.Gift gift : bot.gifts) {
      expect(bot.player(), Wallets.COINS, -gift.coins());
      expect(gift.to(), Wallets.COINS, gift.coins());
    }
    bot.purchases.forEach(item -> expect(bot.player(), item, 1));
  }

  private void expect(String player, String key, long more) {
    expected.merge(new Wallets.Place(player, key), more, Long::sum);
  }

  private void checkMatch(String room, List<JsonNode> seen)
      throws IOException, InterruptedException {
    Chaos.await("the close of room " + room, () -> !read("", room).isMissingNode());
    JsonNode close = read("", room);
    if (!close.path("reason").asText().equals("finished")) {
      losses.add("room " + room + " closed as " + close);
      return;
    }
    JsonNode outcome = close.path("outcome");
    JsonNode moves = outcome.path("moves");
    seen.stream()
        .filter(move -> !move.equals(moves.path(move.path("place").asInt())))
        .findFirst()
        .ifPresent(move -> losses.add("room " + room + " showed " + move + ", and ended without"));
    if (moves.valueStream().map(move -> move.path("number")).distinct().count() != moves.size()) {
      losses.add("room " + room + " took a move twice");
    }
    expect(outcome.path("winner").asText(), Wallets.COINS, outcome.path("prize").asInt());
    expect(outcome.path("winner").asText(), TROPHIES, 1);
  }

  private void checkWallet(String player) throws IOException {
    compare(player, Wallets.COINS, read(player, Wallets.COINS).asLong());
    compare(player, Wallets.TOKENS, read(player, Wallets.TOKENS).path("count").asLong());
    long trophies = 0;
    for (String trophy : Wallets.TROPHIES) {
      trophies += read(player, trophy).asLong();
    }
    compare(player, TROPHIES, trophies);
  }

  /** A player has exactly the items that the answers have named. */
  private void checkItems(PayingBot bot) throws IOException {
    for (String item : Wallets.ITEMS) {
      compare(bot.player(), item, read(bot.player(), item).asLong());
    }
  }

  private void compare(String player, String key, long stored) {
    long due = expected.getOrDefault(new Wallets.Place(player, key), 0L);
    if (stored != due) {
      losses.add("%s has %d of %s, and should have %d".formatted(player, stored, key, due));
    }
  }

  private JsonNode read(String player, String key) throws IOException {
    return store.call(Wallets.TYPE, Wallets.READ, new Wallets.Place(player, key)).path(0);
  }
}
