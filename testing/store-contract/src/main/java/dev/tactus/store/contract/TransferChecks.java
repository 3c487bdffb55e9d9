package dev.tactus.store.contract;

import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Changes.lasting;
import static dev.tactus.store.contract.Changes.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Player;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.Row;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Dumping and restoring. */
abstract class TransferChecks extends Checks {
  TransferChecks(Supplier<StoreBackend> backends) {
    super(backends);
  }

  private Set<Row> dump() throws IOException {
    Set<Row> rows = new HashSet<>();
    store().dump(rows::add);
    return rows;
  }

  @Test
  void aDumpHasAllThatHasNotExpired() throws IOException {
    GroupId odd = new GroupId("a:%3A", GroupId.Scope.PLAYER, "b:c");
    long start = rig.now();
    long month = start + StoreBackend.KEY_LIFETIME.toMillis();
    Commit paid = once("pay:1", odd, lasting(500, increment("coins", 5)));
    write(GUILD, lasting(1, put("gone", "1")));
    long last = write(GUILD, put("motto", "\"é\"")).entries().get(0).revision();
    done(store().addScore(BOARD, new Player("x:y"), -3, "win"));
    rig.advance(1);

    Set<Row> rows = dump();

    assertThat(rows)
        .filteredOn(Row.LastRevision.class::isInstance)
        .singleElement()
        .isInstanceOfSatisfying(
            Row.LastRevision.class, row -> assertThat(row.revision()).isGreaterThanOrEqualTo(last));
    assertThat(rows)
        .filteredOn(row -> !(row instanceof Row.LastRevision))
        .containsExactlyInAnyOrder(
            new Row.Value(odd, paid.entries().get(0), start + 500),
            new Row.Value(GUILD, new Entry("motto", "\"é\"", last), Row.NEVER),
            new Row.Receipt(odd, "pay:1", paid.entries(), month),
            new Row.Score(BOARD, "x:y", -3),
            new Row.ScoreReceipt(BOARD, "win", -3, month));
  }

  @Test
  void restoredRowsActAsIfWrittenHere() {
    List<Entry> first = List.of(new Entry("coins", "5", 70));
    done(
        store()
            .restore(
                List.of(
                    new Row.LastRevision(900),
                    new Row.Value(GUILD, first.get(0), rig.now() + 10),
                    new Row.Receipt(GUILD, "pay", first, rig.now() + 20),
                    new Row.Score(BOARD, ANN.id(), 8),
                    new Row.ScoreReceipt(BOARD, "win", 3, rig.now() + 20))));

    assertThat(once("pay", GUILD, increment("coins", 5))).isEqualTo(new Commit(true, first));
    assertThat(done(store().read(GUILD, "coins"))).contains(first.get(0));
    assertThat(done(store().addScore(BOARD, ANN, 3, "win"))).isEqualTo(3);
    assertThat(done(store().export(ANN)))
        .isEqualTo(Map.of("game", new StoreBackend.PlayerData(Map.of(), Map.of("best", 8L))));
    rig.advance(20);
    assertThat(keys(GUILD)).isEmpty();
    assertThat(once("pay", GUILD, put("coins", "1")).entries().get(0).revision())
        .isGreaterThan(900);
  }

  @Test
  void manyRowsComeBackAsTheyWentIn() throws IOException {
    List<Row> rows = new ArrayList<>(List.of(new Row.LastRevision(5000)));
    for (int i = 1; i <= 1200; i++) {
      Entry entry = new Entry("key" + i, "" + i, i);
      rows.add(new Row.Value(GUILD, entry, Row.NEVER));
      rows.add(new Row.Value(groupOf("game", new Player("p" + i)), entry, Row.NEVER));
      rows.add(new Row.Receipt(GUILD, "once" + i, List.of(entry), rig.now() + i));
      rows.add(new Row.Score(BOARD, "p" + i, i));
    }
    done(store().restore(rows));

    assertThat(dump()).isEqualTo(Set.copyOf(rows));
    assertThat(done(store().groups("game", GroupId.Scope.PLAYER, "", 1000)))
        .isEqualTo(
            IntStream.rangeClosed(1, 1200).mapToObj(i -> "p" + i).sorted().limit(1000).toList());
  }
}
