package dev.tactus.store.contract;

import static dev.tactus.store.contract.Changes.delete;
import static dev.tactus.store.contract.Changes.ifRevision;
import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Changes.put;
import static dev.tactus.store.contract.Changes.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Writes that are sent more than once. */
abstract class IdempotencyChecks extends Checks {
  IdempotencyChecks(Supplier<StoreBackend> backends) {
    super(backends);
  }

  @Test
  void aRepeatChangesNothingAndGivesTheFirstResult() throws IOException {
    Commit first = once("reward", GUILD, ifRevision(0, increment("coins", 5)), put("paid", "true"));
    write(GUILD, increment("coins", 1));
    rig.reopen();

    assertThat(first.applied()).isTrue();
    assertThat(once("reward", GUILD, ifRevision(0, increment("coins", 5)))).isEqualTo(first);
    assertThat(once("reward", GUILD, delete("coins"))).isEqualTo(first);
    assertThat(json(GUILD, "coins")).contains("6");
  }

  @Test
  void aKeyBelongsToItsGroup() {
    once("reward", groupOf("game", ANN), increment("coins", 5));
    once("reward", groupOf("game", BOB), increment("coins", 6));
    once("reward", groupOf("other", ANN), increment("coins", 7));

    assertThat(json(groupOf("game", BOB), "coins")).contains("6");
    assertThat(json(groupOf("other", ANN), "coins")).contains("7");
  }

  @Test
  void aWriteThatIsNotAppliedUsesNoKeyUp() {
    write(GUILD, put("name", "\"owls\""));
    assertThat(once("key", GUILD, ifRevision(0, put("name", "1")))).isEqualTo(Commit.REFUSED);
    assertConflict(store().write(GUILD, List.of(increment("name", 1)), "key"));

    once("key", GUILD, put("name", "\"larks\""));

    assertThat(json(GUILD, "name")).contains("\"larks\"");
  }

  @Test
  void aWriteOfNothingAsksForTheFirstResult() {
    assertThat(write(GUILD)).isEqualTo(Commit.REFUSED);
    assertThat(once("key", GUILD)).isEqualTo(Commit.REFUSED);
    Commit first = once("key", GUILD, update("wallet", "{\"coins\":3}"));

    assertThat(first.applied()).isTrue();
    assertThat(once("key", GUILD)).isEqualTo(first);
  }

  @Test
  void aKeyIsKeptForThirtyDaysFromItsFirstUse() {
    once("daily", GUILD, increment("coins", 1));
    rig.advance(Duration.ofDays(30).toMillis() - 1);
    once("daily", GUILD, increment("coins", 1));
    assertThat(json(GUILD, "coins")).contains("1");

    rig.advance(1);
    once("daily", GUILD, increment("coins", 1));
    assertThat(json(GUILD, "coins")).contains("2");
  }

  @Test
  void pointsAreAddedOnce() {
    assertThat(done(store().addScore(BOARD, ANN, 3, "win"))).isEqualTo(3);
    assertThat(done(store().addScore(BOARD, ANN, 4, null))).isEqualTo(7);

    assertThat(done(store().addScore(BOARD, ANN, 3, "win"))).isEqualTo(3);
    assertThat(done(store().addScore(BOARD, ANN, 0, null))).isEqualTo(7);
  }
}
