package dev.tactus.store.contract;

import static dev.tactus.store.contract.Changes.ifRevision;
import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Changes.lasting;
import static dev.tactus.store.contract.Changes.put;
import static dev.tactus.store.contract.Changes.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Lifetimes, which run on the clock that the backend is given. */
abstract class ExpiryChecks extends Checks {
  ExpiryChecks(Supplier<StoreBackend> backends) {
    super(backends);
  }

  @Test
  void anExpiredValueIsAbsentInEveryWay() throws IOException {
    GroupId anns = groupOf("game", ANN);
    write(anns, lasting(1000, put("boost", "5")), lasting(1000, put("lock", "true")));
    rig.advance(999);
    rig.reopen();
    assertThat(json(anns, "boost")).contains("5");
    long last = revision(anns, "boost");

    rig.advance(1);

    assertThat(json(anns, "boost")).isEmpty();
    assertThat(keys(anns)).isEmpty();
    assertThat(done(store().groups("game", GroupId.Scope.PLAYER, "", 9))).isEmpty();
    assertThat(done(store().export(ANN))).isEmpty();
    assertThat(write(anns, ifRevision(last, put("boost", "6")))).isEqualTo(Commit.REFUSED);
    assertThat(write(anns, ifRevision(0, put("lock", "true")), increment("boost", 1)).applied())
        .isTrue();
    assertThat(json(anns, "boost")).contains("1");
    assertThat(revision(anns, "boost")).isGreaterThan(last);
  }

  @Test
  void aPutRemovesAnExpiryAndOtherChangesKeepOrRenewIt() {
    for (String key : List.of("put", "updated", "incremented", "renewed")) {
      write(GUILD, lasting(1000, put(key, "1")));
    }
    rig.advance(500);
    write(
        GUILD,
        put("put", "2"),
        update("updated", "2"),
        increment("incremented", 1),
        lasting(1000, increment("renewed", 1)));

    rig.advance(500);
    assertThat(keys(GUILD)).containsExactly("put", "renewed");
    rig.advance(500);
    assertThat(keys(GUILD)).containsExactly("put");
  }

  @Test
  void theLongestLifetimeDoesNotWrapAround() {
    write(GUILD, lasting(Long.MAX_VALUE, put("key", "1")));
    rig.advance(Duration.ofDays(36_500).toMillis());

    assertThat(json(GUILD, "key")).contains("1");
  }
}
