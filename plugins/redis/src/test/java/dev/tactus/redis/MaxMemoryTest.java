package dev.tactus.redis;

import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Records.A;
import static dev.tactus.store.contract.Records.B;
import static dev.tactus.store.contract.Records.END;
import static dev.tactus.store.contract.Records.ID;
import static dev.tactus.store.contract.Records.START;
import static dev.tactus.store.contract.Records.all;
import static dev.tactus.store.contract.Records.append;
import static dev.tactus.store.contract.Records.done;
import static dev.tactus.store.contract.Records.takeOver;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Player;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Lease;
import dev.tactus.spi.cluster.SharedJournal.Part;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.GroupId;
import dev.tactus.store.contract.Changes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A full Redis takes nothing new, but lets running matches end and lets memory be freed. */
class MaxMemoryTest extends NodeFixture {
  private static final GroupId EVE = new GroupId("game", GroupId.Scope.PLAYER, "eve");
  private static final String AWAY = "503 redis_away";

  private Node ann;

  @BeforeEach
  void fill() throws IOException {
    start(Settings.Mode.STANDALONE);
    ann = boot("ann");
    ann.count(GUILD);
    ann.count(EVE);
    append(ann.journal(), START);
    server.onEachNode(node -> node.configSet("maxmemory", "1"));
  }

  private void useUpTheReserve() {
    server.onEachNode(
        node -> {
          node.configSet("maxmemory", "0");
          node.setrange("filler", 64 << 20, "x");
          node.configSet("maxmemory", "1");
        });
  }

  private String write(Change change, String key) {
    return outcome(ann.store().write(GUILD, List.of(change), key).thenApply(Commit::applied));
  }

  @Test
  void onlyRunningMatchesAndWritesWithAKeyUseTheReserveUntilItIsFull() {
    assertThat(ann.count(GUILD)).isEqualTo(AWAY);
    assertThat(outcome(ann.journal().append(ID + 1, List.of(START), false))).contains("OOM");
    append(ann.journal(), A);
    assertThat(write(increment("count", 1), "first reward")).isEqualTo("true");

    useUpTheReserve();

    assertThat(outcome(ann.journal().append(ID, List.of(B), false))).contains("OOM");
    assertThat(write(increment("count", 1), "second reward")).isEqualTo(AWAY);
    assertThat(ann.read(GUILD)).isEqualTo("2");
  }

  @Test
  void deletingAlwaysWorks() {
    useUpTheReserve();

    assertThat(write(Changes.delete("count"), null)).isEqualTo("true");
    done(ann.store().erase(new Player("eve")));

    assertThat(List.of(ann.read(GUILD), ann.read(EVE))).containsOnly("none");
  }

  @Test
  void aNodeBootsTakesAMatchOverAndFinishesAndArchivesIt() throws IOException {
    append(ann.journal(), END);
    useUpTheReserve();
    Node bob = boot("bob");
    OwnerTable table = bob.journal().ownerTable();
    Lease lease = new Lease(2, "bob", "live", Duration.ofMinutes(10));

    assertThat(done(table.acquire(lease, false))).isEmpty();
    assertThat(done(table.renew(lease, true, true)).isHeld()).isTrue();
    done(table.bar("ann"));
    done(bob.store().bar("ann", 1));
    assertThat(done(table.fence("ann"))).hasSize(1);
    assertThat(done(table.claim("boot:bank", null, "bob", ""))).isPresent();
    takeOver(bob.journal(), "bob");
    done(bob.journal().finish(ID, "over"));
    Part part = bob.journal().finished(9).get(0);
    assertThat(all(bob.journal().readPart(part))).containsExactly(START, END);
    bob.journal().remove(part);

    assertThat(server.keys(new JournalKeys(settings).stream(ID, 0))).isEmpty();
  }
}
