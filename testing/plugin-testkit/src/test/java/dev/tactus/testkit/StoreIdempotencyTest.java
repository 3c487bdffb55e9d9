package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.TactusException;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Store;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class StoreIdempotencyTest extends StoreFixture {
  @Test
  void aWriteUnderAKeyOfYourOwnHappensOnce() {
    Function<Group, CompletionStage<Long>> daily =
        guild -> guild.once("day 1").increment("coins", 5);
    inGuild(daily);
    inGuild(guild -> guild.increment("coins", 1));
    node.restart();

    long repeated = inGuild(daily);
    assertThat(repeated).isEqualTo(5);
    assertThat(stored("coins")).isEqualTo("6");
  }

  @Test
  void aRepeatedPurchaseSucceedsThoughTheCoinsAreSpent() {
    inGuild(guild -> guild.put("bank", new Wallet(5)));

    assertThat(request(store -> buy(store, "order 1")).data(Wallet.class)).isEqualTo(new Wallet(1));
    assertThat(request(store -> buy(store, "order 1")).data(Wallet.class)).isEqualTo(new Wallet(1));
    assertThat(failure(request(store -> buy(store, "order 2")))).isEqualTo("422 too_poor");
    assertThat(stored("bank")).isEqualTo("{'coins':1}");
  }

  private static CompletionStage<Wallet> buy(Store store, String order) {
    return store
        .group("guild")
        .once(order)
        .update(
            "bank",
            Wallet.class,
            old -> {
              if (old.coins() < 4) {
                throw TactusException.refused("too_poor", "It costs 4.");
              }
              return old.plus(-4);
            });
  }

  @Test
  void eachWriteOfAKeyedRequestHappensOnceForEachPlayerAndKey() {
    Function<Store, CompletionStage<?>> reward =
        store -> {
          Group guild = store.group("guild");
          guild.increment("coins", 1);
          return guild
              .increment("coins", 10)
              .thenCompose(sum -> guild.update("bank", Wallet.class, old -> old.plus(1)))
              .thenCompose(bank -> store.leaderboard("wins").add(ANN, 1));
        };

    assertThat(requestOnce(node.login("ann"), "a", reward).data(Long.class)).isOne();
    node.restart();
    TestClient ann = node.login("ann");
    assertThat(requestOnce(ann, "a", reward).data(Long.class)).isOne();
    assertThat(stored("coins")).isEqualTo("11");
    assertThat(stored("bank")).isEqualTo("{'coins':1}");

    assertThat(requestOnce(ann, "b", reward).data(Long.class)).isEqualTo(2);
    assertThat(requestOnce(node.login("bob"), "a", reward).data(Long.class)).isEqualTo(3);
    assertThat(request(reward).data(Long.class)).isEqualTo(4);
    assertThat(stored("coins")).isEqualTo("44");
  }

  @Test
  void aRepeatThatSkipsAWriteStillKnowsTheOthers() {
    TestClient ann = node.login("ann");
    requestOnce(
        ann,
        "a",
        store -> {
          store.ofPlayer("guild").increment("coins", 1);
          return store.group("guild").increment("coins", 5);
        });

    requestOnce(ann, "a", store -> store.group("guild").increment("coins", 5));

    assertThat(stored("coins")).isEqualTo("5");
  }

  @Test
  void aCompareAndSetLoopThatHadToRetryIsNotAppliedAgain() {
    TestClient ann = node.login("ann");
    inGuild(guild -> guild.put("bank", new Wallet(0)));

    requestOnce(
        ann,
        "a",
        store ->
            store
                .group("guild")
                .compareAndSet("bank", 0, new Wallet(1))
                .thenCompose(lost -> addOne(store)));
    assertThat(stored("bank")).isEqualTo("{'coins':1}");

    assertThat(requestOnce(ann, "a", StoreIdempotencyTest::addOne).data(Boolean.class)).isTrue();
    assertThat(stored("bank")).isEqualTo("{'coins':1}");
  }

  private static CompletionStage<Boolean> addOne(Store store) {
    Group guild = store.group("guild");
    return guild
        .getStored("bank", Wallet.class)
        .thenApply(Optional::orElseThrow)
        .thenCompose(old -> guild.compareAndSet("bank", old.revision(), old.value().plus(1)));
  }
}
