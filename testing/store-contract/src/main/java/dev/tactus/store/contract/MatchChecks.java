package dev.tactus.store.contract;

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
import static dev.tactus.store.contract.Records.frame;
import static dev.tactus.store.contract.Records.keyOf;
import static dev.tactus.store.contract.Records.takeOver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.spi.cluster.OwnerTable.Owner;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.cluster.SharedJournal.Part;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writing, reading and taking over matches. */
abstract class MatchChecks extends JournalChecks {
  MatchChecks(SharedJournalContract backend) {
    super(backend);
  }

  @Test
  void aMatchRunsRollsFinishesAndIsRemoved() throws IOException {
    append(ann(), START, A);
    append(ann());
    Owner first = new Owner("ann", 1, "");
    assertThat(bob().unfinished()).containsExactly(ID);
    assertThat(done(table("bob").owner(KEY))).contains(first);
    done(ann().roll(ID, "a {duel} 一", END, List.of(START, SNAPSHOT)));
    append(ann(), B, C);
    assertThat(all(bob().read(ID))).containsExactly(START, SNAPSHOT, B, C);
    done(ann().finish(ID, ""));
    done(ann().finish(ID, ""));

    assertThat(bob().unfinished()).isEmpty();
    assertThat(done(table("bob").owner(KEY))).isEmpty();
    assertThat(done(table("bob").claim(KEY, first, "bob", ""))).isEmpty();
    assertThat(done(table("bob").fence("ann"))).isEmpty();
    List<Part> parts = bob().finished(10);
    assertThat(parts).containsExactly(new Part(ID, 0, "a {duel} 一"), new Part(ID, 1, ""));
    assertThat(bob().finished(1)).containsExactly(parts.get(0));
    assertThat(all(bob().read(ID))).containsExactly(START, SNAPSHOT, B, C);
    List<Frame> starts = new ArrayList<>();
    bob().forEachStart(starts::add);
    assertThat(starts).containsExactly(START);

    bob().remove(parts.get(1));
    bob().remove(parts.get(1));
    assertThat(all(bob().read(ID))).containsExactly(START, A, END);
    assertThatThrownBy(() -> bob().readPart(parts.get(1))).isInstanceOf(NoSuchFileException.class);
    bob().remove(parts.get(0));
    assertThat(bob().finished(10)).isEmpty();
    assertThatThrownBy(() -> bob().read(ID)).isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void aClaimFencesTheOldOwner() throws IOException {
    append(ann(), START, A);
    Owner first = new Owner("ann", 1, "");
    assertRefused(bob().append(ID, List.of(START), false), false);
    assertThat(done(table("bob").claim(KEY, new Owner("cat", 1, ""), "bob", ""))).contains(first);
    assertThat(done(table("bob").claim(KEY, new Owner("ann", 2, ""), "bob", ""))).contains(first);
    assertThat(done(table("bob").claim(KEY, null, "bob", ""))).contains(first);
    assertThat(done(table("bob").claim(KEY, first, "bob", "x"))).contains(new Owner("bob", 2, ""));

    assertRefused(ann().append(ID, List.of(B), false), false);
    assertRefused(ann().roll(ID, "x", END, List.of(START)), false);
    assertRefused(ann().finish(ID, "x"), false);
    append(bob(), C);
    assertThat(all(ann().read(ID))).containsExactly(START, A, C);
    assertThat(takeOver(bob(), "bob")).isEqualTo(new Owner("bob", 3, ""));

    assertThat(bob().setAside(ID)).isEqualTo("damaged-18446744073709551609");
    bob().remove(bob().finished(1).get(0));
    assertRefused(ann().append(ID, List.of(B), false), false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"match:7", "match:running", "match:", "match:-7"})
  void aClaimNeverMakesAMatch(String key) throws IOException {
    append(ann(), START);

    assertThat(done(table("ann").claim(key, null, "ann", ""))).isEmpty();
    assertThat(done(table("ann").owner(key))).isEmpty();
    assertThat(ann().unfinished()).containsExactly(ID);
  }

  @Test
  void aReleaseLeavesAMatchAsItIs() throws IOException {
    append(ann(), START);
    Owner owner = new Owner("ann", 1, "");

    assertThat(done(table("ann").release(KEY, owner))).contains(owner);
    append(ann(), A);
    assertThat(all(bob().read(ID))).containsExactly(START, A);
  }

  @Test
  void aNodeThatWasGivenAMatchWritesOnceItHasRepeatedTheClaim() throws IOException {
    append(ann(), START, A);
    Owner first = new Owner("ann", 1, "");
    Owner second = done(table("cat").claim(KEY, first, "bob", "")).orElseThrow();
    assertRefused(node("cat").append(ID, List.of(B), false), false);
    assertRefused(bob().append(ID, List.of(B), false), false);

    assertThat(done(table("bob").claim(KEY, first, "bob", ""))).contains(second);
    append(bob(), B);
    assertThat(done(table("bob").claim(KEY, first, "bob", ""))).contains(second);
    append(bob(), C);

    assertThat(all(ann().read(ID))).containsExactly(START, A, B, C);
  }

  @Test
  void aNodeThatHasReleasedAMatchCanOnlyFinishIt() throws IOException {
    append(ann(), START);
    ann().release(ID);

    assertRefused(ann().append(ID, List.of(A), false), false);
    assertRefused(bob().finish(ID, "theirs"), false);
    done(ann().finish(ID, "own"));
    assertThat(bob().finished(9)).containsExactly(new Part(ID, 0, "own"));
  }

  @Test
  void aMatchKeepsTheNameThatItWasBegunUnder() throws IOException {
    append(ann(), START);
    ann().join("ann again");
    append(ann(), A);
    done(ann().append(1, List.of(START), false));

    assertThat(done(table("bob").owner(KEY))).contains(new Owner("ann", 1, ""));
    assertThat(done(table("bob").owner(keyOf(1)))).contains(new Owner("ann again", 1, ""));
    assertThat(takeOver(ann(), "ann again")).isEqualTo(new Owner("ann again", 2, ""));
    append(ann(), B);
    assertThat(all(bob().read(ID))).containsExactly(START, A, B);
  }

  @Test
  void ofTwoRivalsOneWinsEachMatch() {
    List<Long> ids = LongStream.range(0, 200).boxed().toList();
    ids.stream().map(id -> ann().append(id, List.of(START), false)).toList().forEach(Records::done);
    Owner first = new Owner("ann", 1, "");
    List<CompletionStage<Optional<Owner>>> bobs = new ArrayList<>();
    List<CompletionStage<Optional<Owner>>> cats = new ArrayList<>();
    for (long id : ids) {
      bobs.add(table("bob").claim(keyOf(id), first, "bob", ""));
      cats.add(table("cat").claim(keyOf(id), first, "cat", ""));
    }

    for (int i = 0; i < ids.size(); i++) {
      Owner winner = done(bobs.get(i)).orElseThrow();
      assertThat(winner).isIn(new Owner("bob", 2, ""), new Owner("cat", 2, ""));
      assertThat(done(cats.get(i))).contains(winner);
      assertThat(done(table("ann").owner(keyOf(ids.get(i))))).contains(winner);
    }
  }

  /** A twin under ann's name makes each write first, as a try whose answer was lost would. */
  @Test
  void aRepeatKeepsNothingTwice() throws IOException {
    SharedJournal twin = node("twin");
    twin.join("ann");
    append(twin, START, A);
    append(ann(), START, A, B);
    append(twin, B);
    done(twin.roll(ID, "one", END, List.of(START, SNAPSHOT)));
    done(ann().roll(ID, "one", END, List.of(START, SNAPSHOT)));
    append(ann(), C);

    assertThat(bob().finished(9)).containsExactly(new Part(ID, 0, "one"));
    assertThat(all(bob().readPart(new Part(ID, 0, "one")))).containsExactly(START, A, B, END);
    assertThat(all(bob().read(ID))).containsExactly(START, SNAPSHOT, C);
    assertThat(takeOver(bob(), "bob").epoch()).isEqualTo(2);
  }

  @Test
  void aTakeoverSkipsToTheSnapshotAndMayCut() throws IOException {
    append(ann(), START, A, SNAPSHOT, B, frame(Frame.SNAPSHOT, "later"), C);
    takeOver(bob(), "bob");
    Frames latest = bob().readLatest(ID);
    assertThat(all(latest)).containsExactly(START, frame(Frame.SNAPSHOT, "later"), C);
    bob().resume(ID, latest.position());
    assertThat(all(bob().read(ID))).hasSize(6);

    assertThatThrownBy(() -> bob().resume(ID, 1)).hasMessageContaining("ends at byte 1");
    bob().resume(ID, Stream.of(START, A, SNAPSHOT, B).mapToLong(Frame::size).sum());
    append(bob(), A);
    assertThat(all(bob().read(ID))).containsExactly(START, A, SNAPSHOT, B, A);
    assertThat(all(bob().readLatest(ID))).containsExactly(START, SNAPSHOT, B, A);
  }

  @Test
  void aLongRecordComesBackWhole() throws IOException {
    List<Frame> frames = new ArrayList<>(List.of(START));
    IntStream.range(1, 3000)
        .forEach(i -> frames.add(frame(871, i % 1400 == 0 ? "x".repeat(2 << 20) : "" + i)));
    done(ann().append(ID, frames, true));

    assertThat(all(bob().read(ID))).isEqualTo(frames);
  }
}
