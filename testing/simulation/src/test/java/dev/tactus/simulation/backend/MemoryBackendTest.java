package dev.tactus.simulation.backend;

import static dev.tactus.store.contract.Changes.delete;
import static dev.tactus.store.contract.Changes.ifRevision;
import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Changes.put;
import static dev.tactus.store.contract.Records.A;
import static dev.tactus.store.contract.Records.B;
import static dev.tactus.store.contract.Records.C;
import static dev.tactus.store.contract.Records.END;
import static dev.tactus.store.contract.Records.ID;
import static dev.tactus.store.contract.Records.KEY;
import static dev.tactus.store.contract.Records.SNAPSHOT;
import static dev.tactus.store.contract.Records.START;
import static dev.tactus.store.contract.Records.all;
import static dev.tactus.store.contract.Records.append;
import static dev.tactus.store.contract.Records.assertRefused;
import static dev.tactus.store.contract.Records.done;
import static dev.tactus.store.contract.Records.takeOver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.cluster.SharedJournal.Part;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.FencedStore;
import dev.tactus.spi.store.GroupId;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the simulation needs beyond the contracts: faulty transports, and a view of the data. */
class MemoryBackendTest {
  private static final GroupId GUILD = new GroupId("game", GroupId.Scope.NAMED, "guild");

  private final MemoryBackend backend = new MemoryBackend(InstantSource.fixed(Instant.EPOCH));
  private final TestTransport transport = new TestTransport();
  private final SharedJournal ann = backend.journal(transport);
  private final SharedJournal bob = backend.journal(new TestTransport());
  private final FencedStore store = backend.store(transport);
  private final List<StoreWrite> heard = new ArrayList<>();

  @BeforeEach
  void join() {
    ann.join("ann");
    bob.join("bob");
    backend.onStoreWrite(heard::add);
  }

  private void fail(Supplier<CompletionStage<?>> call) {
    transport.failNext();
    assertThatThrownBy(() -> done(call.get())).cause().isExactlyInstanceOf(IOException.class);
  }

  private void failToWrite(Change change) {
    transport.failNext();
    assertThatThrownBy(() -> done(store.write(GUILD, List.of(change), null)))
        .cause()
        .isInstanceOfSatisfying(
            TactusException.class, away -> assertThat(away.code()).isEqualTo(503));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void failedWritesAreKeptOnceWheneverTheyArrive(boolean arrivesFirst) throws IOException {
    Runnable early = arrivesFirst ? transport::deliverLate : () -> {};
    fail(() -> ann.append(ID, List.of(START), false));
    early.run();
    append(ann, START, A);
    fail(() -> ann.append(ID, List.of(B), false));
    early.run();
    append(ann, B);
    fail(() -> ann.roll(ID, "one", END, List.of(START, SNAPSHOT)));
    early.run();
    append(ann, C);

    transport.deliverLate();

    assertThat(all(bob.readPart(new Part(ID, 0, "one")))).containsExactly(START, A, B, END);
    assertThat(all(bob.read(ID))).containsExactly(START, SNAPSHOT, C);
  }

  @Test
  void aLateAppendIsRefusedAfterATakeoverOrAFence() throws IOException {
    append(ann, START);
    fail(() -> ann.append(ID, List.of(A), false));
    fail(() -> ann.append(1, List.of(START), false));
    done(bob.ownerTable().fence("ann"));
    takeOver(bob, "bob");

    transport.deliverLate();

    assertThat(all(bob.read(ID))).containsExactly(START);
    assertThat(bob.unfinished()).containsExactly(ID);
  }

  @Test
  void aClaimWhoseAnswerWasLostLetsTheNodeWriteOnlyOnceItIsRepeated() throws IOException {
    append(bob, START);
    Owner first = new Owner("bob", 1, "");
    fail(() -> ann.ownerTable().claim(KEY, first, "ann", ""));
    transport.deliverLate();
    assertRefused(ann.append(ID, List.of(A), false), false);

    assertThat(done(ann.ownerTable().claim(KEY, first, "ann", "")))
        .contains(new Owner("ann", 2, ""));
    append(ann, A);
    assertThat(all(bob.read(ID))).containsExactly(START, A);
  }

  @Test
  void aRepeatedClaimKeepsALateAppendFromTakingALaterOnesPlace() throws IOException {
    append(ann, START);
    fail(() -> ann.append(ID, List.of(A), false));
    done(ann.ownerTable().claim(KEY, null, "ann", ""));
    ann.resume(ID, START.size());

    transport.deliverLate();
    append(ann, B);

    assertThat(all(bob.read(ID))).containsExactly(START, B);
  }

  @Test
  void aBlockingCallFailsWithAnIoException() {
    transport.failNext();
    assertThatThrownBy(() -> ann.read(ID)).isExactlyInstanceOf(IOException.class);
    transport.failNext();
    assertThatThrownBy(() -> ann.directory().get("name")).isExactlyInstanceOf(IOException.class);
  }

  @Test
  void aLateStoreWriteIsCheckedUnderTheWriterThatAskedForIt() {
    store.writeAs("ann", 1);
    failToWrite(put("barred", "1"));
    store.writeAs("ann", 2);
    failToWrite(put("allowed", "1"));
    store.writeAs("ann", 3);
    done(store.bar("ann", 1));

    transport.deliverLate();

    assertThat(heard)
        .containsExactly(new StoreWrite("ann", 2, GUILD, List.of(put("allowed", "1"))));
    assertThat(done(store.keys(GUILD, "", 9))).containsExactly("allowed");
  }

  @Test
  void aListenerHearsOnlyWhatIsApplied() {
    GroupId board = new GroupId("game", GroupId.Scope.LEADERBOARD, "best");
    Player eve = new Player("eve");
    done(store.write(GUILD, List.of(increment("coins", 5)), "reward"));
    done(store.write(GUILD, List.of(increment("coins", 5)), "reward"));
    done(store.write(GUILD, List.of(ifRevision(0, put("coins", "1"))), null));
    store.writeAs("ann", 1);
    done(store.addScore(board, eve, 3, null));
    done(store.submitScore(board, eve, 2));
    done(store.erase(eve));

    assertThat(heard)
        .containsExactly(
            new StoreWrite(null, 0, GUILD, List.of(increment("coins", 5))),
            new StoreWrite("ann", 1, board, List.of(increment("eve", 3))),
            new StoreWrite("ann", 1, board, List.of(delete("eve"))));
  }

  @Test
  void allKeysAndSubscribersAreListedUntilTheyAreGone() {
    OwnerTable table = ann.ownerTable();
    append(ann, START);
    Owner chat = done(table.claim("boot:chat", null, "ann", "")).orElseThrow();
    done(table.subscribe("player:eve", "gate", 4));
    assertThat(backend.owners())
        .containsExactly(Map.entry("boot:chat", chat), Map.entry(KEY, new Owner("ann", 1, "")));
    assertThat(backend.subscribers()).isEqualTo(Map.of("player:eve", Map.of("gate", 4L)));

    done(ann.finish(ID, "over"));
    done(table.release("boot:chat", chat));
    done(table.unsubscribe("player:eve", "gate", 4));

    assertThat(backend.owners()).isEmpty();
    assertThat(backend.subscribers()).isEmpty();
  }
}
