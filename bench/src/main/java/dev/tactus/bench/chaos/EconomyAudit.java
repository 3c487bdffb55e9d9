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

  private static final String ITEMS = "items";

  /**
   * @param losses a sentence for each
   * @param misnamed the least number of purchases whose answer named another item than they gave
   */
  record Verdict(List<String> losses, long misnamed) {}

  private final Caller store;
  private final List<String> losses = new ArrayList<>();
  private final Map<Wallets.Place, Long> expected = new HashMap<>();
  private long misnamed;

  private EconomyAudit(Caller store) {
    this.store = store;
  }

  /** The bots must have ended. */
  static Verdict of(List<PayingBot> bots, Caller store) throws IOException, InterruptedException {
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
    return new Verdict(audit.losses, audit.misnamed);
  }

  private void enterBooksOf(PayingBot bot) {
    expect(bot.player(), Wallets.COINS, (long) -Economy.FEE * bot.movesByRoom.size());
    for (Wallets.Gift gift : bot.gifts) {
      expect(bot.player(), Wallets.COINS, -gift.coins());
      expect(gift.to(), Wallets.COINS, gift.coins());
    }
    expect(bot.player(), ITEMS, bot.purchases.size());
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

  /** A handler that a kill has cut off draws again, so only its answer may name the wrong item. */
  private void checkItems(PayingBot bot) throws IOException {
    long items = 0;
    for (String item : Wallets.ITEMS) {
      long stored = read(bot.player(), item).asLong();
      List<PayingBot.Purchase> named =
          bot.purchases.stream().filter(purchase -> purchase.item().equals(item)).toList();
      if (stored < named.stream().filter(purchase -> !purchase.wasResent()).count()) {
        losses.add(bot.player() + " lacks a " + item + " that was bought with no repeat");
      }
      misnamed += Math.max(0, named.size() - stored);
      items += stored;
    }
    compare(bot.player(), ITEMS, items);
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
