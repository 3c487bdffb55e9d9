package dev.tactus.store.contract;

import static dev.tactus.store.contract.Changes.delete;
import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Changes.put;
import static dev.tactus.store.contract.Checks.ANN;
import static dev.tactus.store.contract.Checks.BOARD;
import static dev.tactus.store.contract.Checks.GUILD;
import static dev.tactus.store.contract.Checks.done;
import static dev.tactus.store.contract.Checks.groupOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.FencedStore;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.Row;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Extend it in a test to hold a {@link FencedStore}'s fence to the contract. */
public abstract class FencedStoreContract {
  private final List<Rig> rigs = new ArrayList<>();

  /**
   * Makes one node's backend, which is not yet open. Each test begins with no data, and all the
   * backends that it makes share their data.
   */
  protected abstract FencedStore newBackend();

  /** Makes the bars older by this much, if they don't run on the clock that a backend is given. */
  protected abstract void letTimePass(Duration time);

  @AfterEach
  final void closeBackends() {
    rigs.forEach(Rig::close);
    rigs.clear();
  }

  private FencedStore open() throws IOException {
    Rig rig = new Rig(this::newBackend);
    rigs.add(rig);
    rig.reopen();
    return (FencedStore) rig.backend();
  }

  private FencedStore open(String node, long term) throws IOException {
    FencedStore store = open();
    store.writeAs(node, term);
    return store;
  }

  private static CompletionStage<Commit> count(FencedStore store) {
    return store.write(GUILD, List.of(increment("count", 1)), null);
  }

  private static long countIn(FencedStore store) {
    return Long.parseLong(done(store.read(GUILD, "count")).map(Entry::json).orElse("0"));
  }

  private static Set<Row> dump(FencedStore store) throws IOException {
    Set<Row> rows = new HashSet<>();
    store.dump(rows::add);
    return rows;
  }

  private static void assertFenced(CompletionStage<?> write) {
    assertThatThrownBy(() -> done(write))
        .cause()
        .isInstanceOfSatisfying(
            TactusException.class,
            refusal -> {
              assertThat(refusal.code()).isEqualTo(503);
              assertThat(refusal.reason()).isEqualTo("fenced");
            });
  }

  @Test
  final void aBarRefusesEveryKindOfWriteAndIsNoPartOfADump() throws IOException {
    FencedStore old = open("old", 1);
    GroupId anns = groupOf("game", ANN);
    done(old.write(anns, List.of(put("coins", "5")), null));
    done(old.submitScore(BOARD, ANN, 1));
    Set<Row> before = dump(old);

    done(open().bar("old", 1));

    assertFenced(old.write(anns, List.of(delete("coins")), null));
    assertFenced(old.write(anns, List.of(increment("coins", 1)), "reward"));
    assertFenced(old.submitScore(BOARD, ANN, 9));
    assertFenced(old.addScore(BOARD, ANN, 1, "win"));
    assertFenced(old.erase(ANN));
    for (Row row :
        List.of(
            new Row.LastRevision(900),
            new Row.Value(GUILD, new Entry("a", "1", 1), Row.NEVER),
            new Row.Score(BOARD, "bob", 1),
            new Row.Receipt(GUILD, "once", List.of(), Row.NEVER),
            new Row.ScoreReceipt(BOARD, "once", 1, Row.NEVER))) {
      assertFenced(old.restore(List.of(row)));
    }
    assertThat(dump(old)).isEqualTo(before);
  }

  @Test
  final void aBarHoldsInEveryGroup() throws IOException {
    FencedStore old = open("old", 1);
    done(open().bar("old", 1));

    for (int i = 0; i < 500; i++) {
      assertFenced(old.write(groupOf("game", new Player("p" + i)), List.of(put("a", "1")), null));
    }
    assertThat(done(old.groups("game", GroupId.Scope.PLAYER, "", 9))).isEmpty();
  }

  @Test
  final void aBarredNodeStillReadsAndBars() throws IOException {
    FencedStore old = open("old", 1);
    done(count(old));
    done(old.submitScore(BOARD, ANN, 1));
    done(old.bar("old", 1));

    assertThat(countIn(old)).isEqualTo(1);
    assertThat(done(old.keys(GUILD, "", 9))).containsExactly("count");
    assertThat(done(old.top(BOARD, 9))).hasSize(1);
    assertThat(done(old.export(ANN))).containsOnlyKeys("game");
    done(old.bar("old", 2));
    assertFenced(count(open("old", 2)));
  }

  @Test
  final void aBarSparesLaterTermsOtherNodesAndWritesWithNoWriter() throws IOException {
    FencedStore store = open();
    done(store.bar("old", 9));
    done(store.bar("", Long.MAX_VALUE));

    done(count(store));
    store.writeAs("older", 1);
    done(count(store));
    store.writeAs("old", 10);
    done(count(store));
    store.writeAs("old", 8);
    assertFenced(count(store));
    assertThat(countIn(store)).isEqualTo(3);
  }

  @Test
  final void aBarIsExactOverAllOfALongAndIsNeverLowered() throws IOException {
    FencedStore store = open("old", Long.MAX_VALUE);
    done(store.bar("old", Long.MAX_VALUE - 1));
    done(count(store));

    done(store.bar("old", Long.MAX_VALUE));
    done(store.bar("old", 1));

    assertFenced(count(store));
    assertFenced(count(open("old", 2)));
  }

  @Test
  final void aWriteKeepsTheWriterThatItWasAskedForUnder() throws IOException {
    FencedStore store = open();
    done(store.bar("node", 1));
    List<CompletionStage<Commit>> barred = new ArrayList<>();
    List<CompletionStage<Commit>> allowed = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      store.writeAs("node", 1);
      barred.add(count(store));
      store.writeAs("node", 2);
      allowed.add(count(store));
    }

    barred.forEach(FencedStoreContract::assertFenced);
    assertThat(allowed).allMatch(write -> done(write).applied());
    assertThat(countIn(store)).isEqualTo(200);
  }

  @Test
  final void noWriteOnItsWayTakesEffectAfterTheBar() throws IOException {
    FencedStore old = open("old", 1);
    FencedStore successor = open("new", 1);
    List<CompletionStage<Commit>> writes =
        IntStream.range(0, 3000).mapToObj(i -> count(old)).toList();

    done(successor.bar("old", 1));
    long seen = countIn(successor);

    writes.subList(0, (int) seen).forEach(Checks::done);
    writes.subList((int) seen, writes.size()).forEach(FencedStoreContract::assertFenced);
    assertThat(countIn(successor)).isEqualTo(seen);
  }

  @Test
  final void aRefusedWriteLeavesItsIdempotencyKeyToTheSuccessor() throws IOException {
    FencedStore successor = open("new", 1);
    done(successor.bar("old", 1));
    assertFenced(open("old", 1).write(GUILD, List.of(increment("count", 1)), "reward"));

    done(successor.write(GUILD, List.of(increment("count", 5)), "reward"));

    assertThat(countIn(successor)).isEqualTo(5);
  }

  @Test
  final void aBarLastsThirtyDays() throws IOException {
    FencedStore old = open("old", 1);
    done(open().bar("old", 1));
    Duration month = Duration.ofDays(30).minusMinutes(1);

    rigs.forEach(rig -> rig.advance(month.toMillis()));
    letTimePass(month);

    assertFenced(count(old));
  }
}
