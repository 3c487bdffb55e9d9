package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.store.Leaderboard.Standing;
import dev.tactus.api.store.Store;
import dev.tactus.api.store.Stored;
import dev.tactus.api.store.Write;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class StoreTest extends StoreFixture {
  record Profile(
      String name,
      int level,
      boolean muted,
      List<String> items,
      Map<String, Long> stats,
      Wallet wallet) {}

  @Test
  void aValueOutlivesARestartUntilItIsDeleted() {
    inGuild(guild -> guild.put("bank", new Wallet(5)));
    node.restart();
    assertThat(found("bank", Wallet.class)).contains(new Wallet(5));
    assertThat(stored("bank")).isEqualTo("{'coins':5}");

    inGuild(guild -> guild.delete("bank"));
    assertThat(found("bank", Wallet.class)).isEmpty();
  }

  @Test
  void missingFieldsReadAsZeroEmptyOrNull() {
    inGuild(guild -> guild.put("old", Map.of("gone", 1)));

    assertThat(found("old", Profile.class))
        .contains(new Profile(null, 0, false, List.of(), Map.of(), null));
  }

  @Test
  void aValueOfAnotherShapeIsTheServersFaultAndIsKept() {
    inGuild(guild -> guild.put("bank", Map.of("coins", "many")));

    Reply reply = request(store -> store.group("guild").update("bank", Wallet.class, old -> old));

    assertThat(reply.code()).isEqualTo(500);
    assertThat(reply.message()).contains("'bank' is no Wallet", "coins");
    assertThat(stored("bank")).isEqualTo("{'coins':'many'}");
  }

  @Test
  void compareAndSetWinsOnlyAtTheRevisionThatWasRead() {
    assertThat(compareAndSet(0, 1)).isTrue();
    Stored<Wallet> read = inGuild(guild -> guild.getStored("bank", Wallet.class)).orElseThrow();
    assertThat(read.value()).isEqualTo(new Wallet(1));

    assertThat(compareAndSet(0, 2)).isFalse();
    assertThat(compareAndSet(read.revision(), 3)).isTrue();
    assertThat(compareAndSet(read.revision(), 4)).isFalse();
    assertThat(stored("bank")).isEqualTo("{'coins':3}");
  }

  private boolean compareAndSet(long revision, long coins) {
    return inGuild(guild -> guild.compareAndSet("bank", revision, new Wallet(coins)));
  }

  @Test
  void anIncrementGivesTheSumOrAConflict() {
    inGuild(guild -> guild.increment("wins", 5));
    long sum = inGuild(guild -> guild.increment("wins", -2));
    inGuild(guild -> guild.put("name", "owls"));

    assertThat(sum).isEqualTo(3);
    assertThat(failure(request(store -> store.group("guild").increment("name", 1))))
        .isEqualTo("409 not_a_number");
    assertThat(failure(request(store -> store.group("guild").increment("wins", Long.MAX_VALUE))))
        .isEqualTo("409 overflow");
  }

  @Test
  void severalWritesHappenTogetherOrNotAtAll() {
    inGuild(guild -> guild.put("offer", true));
    List<Write> purchase =
        List.of(
            Write.increment("coins", -3),
            Write.delete("offer"),
            Write.put("hall", 1).ifRevision(0));

    boolean first = inGuild(guild -> guild.write(purchase));
    boolean second = inGuild(guild -> guild.write(purchase));

    assertThat(List.of(first, second)).containsExactly(true, false);
    assertThat(stored("coins")).isEqualTo("-3");
    assertThat(list(store -> store.group("guild").keys("", 9))).containsExactly("coins", "hall");
  }

  @Test
  void aValueExpiresOnTheNodesClockEvenAfterAnUpdate() {
    inGuild(guild -> guild.write(List.of(Write.put("boost", new Wallet(1)).expiresIn(ms(5000)))));
    node.advance(ms(4999));
    inGuild(guild -> guild.update("boost", Wallet.class, old -> old.plus(1)));
    assertThat(stored("boost")).isEqualTo("{'coins':2}");

    node.advance(ms(1));
    assertThat(stored("boost")).isEqualTo("nothing");
  }

  @Test
  void keysGroupsAndPlayersComeInPages() {
    for (String name : List.of("c", "a", "b")) {
      inGuild(guild -> guild.put(name, 1));
      run(store -> store.ofPlayer("player " + name).put("key", 1));
      run(store -> store.group("clan " + name).put("key", 1));
    }

    assertThat(list(store -> store.group("guild").keys("", 2))).containsExactly("a", "b");
    assertThat(list(store -> store.group("guild").keys("b", 2))).containsExactly("c");
    assertThat(list(store -> store.players("player a", 9))).containsExactly("player b", "player c");
    assertThat(list(store -> store.groups("clan b", 9))).containsExactly("clan c", "guild");
  }

  @Test
  void pluginsShareOnlyANamespaceThatBothAskFor() {
    inGuild(guild -> guild.put("own", 1));
    run(store -> store.shared("economy").group("guild").put("common", 1));

    assertThat(listInShop(store -> store.groups("", 9))).isEmpty();
    assertThat(listInShop(store -> store.shared("game").groups("", 9))).isEmpty();
    assertThat(listInShop(store -> store.shared("economy").group("guild").keys("", 9)))
        .containsExactly("common");
  }

  @Test
  void aLeaderboardRanksBestScoresAndSums() {
    Player cy = new Player("cy");
    run(store -> store.leaderboard("best").submit(ANN, 7));
    long best = run(store -> store.leaderboard("best").submit(ANN, 3));
    run(store -> store.leaderboard("best").add(BOB, 4));
    long sum = run(store -> store.leaderboard("best").add(BOB, 5));
    run(store -> store.leaderboard("best").submit(cy, 1));

    assertThat(List.of(best, sum)).containsExactly(7L, 9L);
    assertThat(list(store -> store.leaderboard("best").top(1)))
        .containsExactly(new Standing(1, BOB, 9));
    assertThat(annsPlace("best")).contains(new Standing(2, ANN, 7));
    assertThat(list(store -> store.leaderboard("best").around(cy, 1)))
        .containsExactly(new Standing(2, ANN, 7), new Standing(3, cy, 1));
    assertThat(annsPlace("other")).isEmpty();
  }

  @Test
  void anExportHasAllOfAPlayerButTheirSecretsAndAnEraseLeavesNothing() {
    TestClient client = node.login("ann");
    Player ann = client.player();
    client.close();
    run(store -> store.ofPlayer(ann).put("bank", new Wallet(5)));
    run(store -> store.leaderboard("best").submit(ann, 7));
    runInShop(store -> store.ofPlayer(ann).increment("orders", 2));
    run(store -> store.ofPlayer("bob").put("bank", new Wallet(1)));

    JsonNode export = run(store -> store.exportPlayer(ann));
    assertThat(export.fieldNames()).toIterable().containsExactly("game", "shop", "tactus:logins");
    assertThat(export.get("game"))
        .hasToString("{\"keys\":{\"bank\":{\"coins\":5}},\"scores\":{\"best\":7}}");
    assertThat(export.at("/shop/keys/orders").asLong()).isEqualTo(2);

    run(store -> store.erasePlayer(ann));
    JsonNode left = run(store -> store.exportPlayer(ann));
    assertThat(left).isEmpty();
    assertThat(list(store -> store.players("", 9))).containsExactly("bob");
    assertThat(node.login("ann").player()).isNotEqualTo(ann);
  }

  @Test
  void whatIsAtALimitIsTaken() {
    String name = "k".repeat(512);
    String mebibyte = "v".repeat((1 << 20) - 2);
    run(store -> store.group(name).once(name).put(name, mebibyte));
    inGuild(guild -> guild.write(Collections.nCopies(1000, Write.increment("count", 1))));

    Optional<String> read = run(store -> store.group(name).get(name, String.class));
    assertThat(read).contains(mebibyte);
    assertThat(stored("count")).isEqualTo("1000");
  }

  @Test
  void whatIsPastALimitIsA400ThatNamesItAndWritesNothing() {
    String tooLong = "k".repeat(513);
    Write large = Write.put("key", "v".repeat(1_000_000));
    assertRefused("A key has from 1 to 512", store -> store.group("g").put("", 1));
    assertRefused("A key has from 1 to 512", store -> store.group("g").get(tooLong, Long.class));
    assertRefused("A key is missing", store -> store.group("g").get(null, Long.class));
    assertRefused("A key is missing", store -> store.group("g").put(null, 1));
    assertRefused("A group's name is missing", store -> store.group(null).put("key", 1));
    assertRefused("A player's id is missing", store -> store.ofPlayer((String) null).put("key", 1));
    assertRefused("whole Unicode", store -> store.group("g").put("\ud800", 1));
    assertRefused("A group's name", store -> store.group(tooLong).put("key", 1));
    assertRefused("An idempotency key", store -> store.group("g").once("").put("key", 1));
    assertRefused("1048576 bytes", store -> store.group("g").put("key", "é".repeat(1 << 19)));
    assertRefused(
        "8388608 characters", store -> store.group("g").write(Collections.nCopies(9, large)));
    assertRefused(
        "number of writes", store -> store.group("g").write(Collections.nCopies(1001, large)));
    assertRefused("A revision", store -> store.group("g").compareAndSet("key", -1, 1));
    assertRefused("A page's size", store -> store.group("g").keys("", 1001));
    assertRefused("A page's size", store -> store.leaderboard("b").top(-1));
    assertRefused("The reach", store -> store.leaderboard("b").around(ANN, 1001));
    assertRefused("2^53", store -> store.leaderboard("b").submit(ANN, (1L << 53) + 1));
    assertRefused("A player's id", store -> store.leaderboard("b").add(new Player(tooLong), 1));

    assertThat(list(store -> store.groups("", 9))).isEmpty();
    assertThat(list(store -> store.leaderboard("b").top(9))).isEmpty();
  }

  private <T> Optional<T> found(String key, Class<T> type) {
    return inGuild(guild -> guild.get(key, type));
  }

  private Optional<Standing> annsPlace(String board) {
    return run(store -> store.leaderboard(board).rank(ANN));
  }

  private <T> List<T> list(Function<Store, CompletionStage<List<T>>> work) {
    return run(work);
  }

  private <T> List<T> listInShop(Function<Store, CompletionStage<List<T>>> work) {
    return runInShop(work);
  }

  private void assertRefused(String limit, Function<Store, CompletionStage<?>> work) {
    Reply reply = request(work);
    assertThat(failure(reply)).isEqualTo("400 store_limit");
    assertThat(reply.message()).contains(limit);
  }
}
