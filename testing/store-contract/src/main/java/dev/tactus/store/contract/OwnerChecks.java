package dev.tactus.store.contract;

import static dev.tactus.store.contract.Records.ID;
import static dev.tactus.store.contract.Records.KEY;
import static dev.tactus.store.contract.Records.START;
import static dev.tactus.store.contract.Records.append;
import static dev.tactus.store.contract.Records.assertRefused;
import static dev.tactus.store.contract.Records.done;
import static dev.tactus.store.contract.Records.keyOf;
import static dev.tactus.store.contract.Records.takeOver;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The owner table's keys: claims, fences and subscribers. */
abstract class OwnerChecks extends JournalChecks {
  private static final String GUILD = "service:guild";

  OwnerChecks(SharedJournalContract backend) {
    super(backend);
  }

  private Owner claimFree(String key, String node) {
    return done(table(node).claim(key, null, node, "of " + node)).orElseThrow();
  }

  @Test
  void aKeyChangesHandsOnlyFromItsCurrentOwner() {
    assertThat(done(table("ann").owner(GUILD))).isEmpty();
    assertThat(done(table("ann").claim(GUILD, new Owner("cat", 1, ""), "ann", ""))).isEmpty();
    Owner first = claimFree(GUILD, "ann");
    assertThat(first).isEqualTo(new Owner("ann", first.epoch(), "of ann"));
    assertThat(claimFree(GUILD, "bob")).isEqualTo(first);
    assertThat(claimFree(GUILD, "ann")).as("a repeat").isEqualTo(first);

    Owner second = done(table("bob").claim(GUILD, first, "bob", "")).orElseThrow();

    assertThat(second).isEqualTo(new Owner("bob", second.epoch(), ""));
    assertThat(second.epoch()).isGreaterThan(first.epoch());
    assertThat(done(table("ann").claim(GUILD, first, "ann", ""))).contains(second);
    assertThat(done(table("ann").release(GUILD, first))).contains(second);
    assertThat(done(table("ann").owner(GUILD))).contains(second);
  }

  @Test
  void anEpochNeverComesBackSoALateReleaseDoesNothing() {
    Owner first = claimFree(GUILD, "ann");
    assertThat(done(table("ann").release(GUILD, first))).isEmpty();
    assertThat(done(table("ann").release(GUILD, first))).isEmpty();
    assertThat(done(table("bob").owner(GUILD))).isEmpty();

    Owner second = claimFree(GUILD, "ann");

    assertThat(second.epoch()).isGreaterThan(first.epoch());
    assertThat(done(table("ann").release(GUILD, first))).contains(second);
    assertThat(done(table("bob").claim(GUILD, first, "bob", ""))).contains(second);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{a}:b\n", "}{", "a\0b", "%_*?[]", "名前😀", " ", "7"})
  void anyTextIsAKeyANameAndAValue(String text) {
    Map<String, Owner> owned = new HashMap<>();
    for (String key : List.of(text, "room:kind:" + text, "player:" + text.repeat(600))) {
      Owner owner = done(table("ann").claim(key, null, text, text)).orElseThrow();
      assertThat(owner).isEqualTo(new Owner(text, owner.epoch(), text));
      assertThat(done(table("bob").subscribe(key, text, 1))).contains(owner);
      assertThat(done(table("bob").subscribers(key))).isEqualTo(Map.of(text, 1L));
      owned.put(key, owner);
    }

    assertThat(done(table("bob").fence(text))).isEqualTo(owned);
  }

  @Test
  void aFenceListsWhatANodeOwnsAndNothingElse() {
    Map<String, Owner> anns = new HashMap<>();
    for (int i = 0; i < 100; i++) {
      anns.put("player:" + i, claimFree("player:" + i, "ann"));
      done(ann().append(i, List.of(START), false));
      anns.put(keyOf(i), new Owner("ann", 1, ""));
      done(table("bob").claim("boot:" + i, null, i % 2 == 0 ? "an" : "anna", ""));
    }
    done(table("ann").release("player:1", claimFree("player:1", "ann")));
    done(ann().finish(1, "over"));
    Map<String, Owner> bobs = new HashMap<>();
    for (String key : List.of("player:2", keyOf(2))) {
      bobs.put(key, done(table("bob").claim(key, anns.get(key), "bob", "")).orElseThrow());
    }
    anns.keySet().removeAll(List.of("player:1", keyOf(1), "player:2", keyOf(2)));

    assertThat(done(table("bob").fence("ann"))).isEqualTo(anns);
    assertThat(done(table("bob").fence("ann"))).isEqualTo(anns);
    assertThat(done(table("ann").fence("bob"))).isEqualTo(bobs);
    assertThat(done(table("ann").fence("nobody"))).isEmpty();
  }

  @Test
  void aFencedNodeGainsNoKeyAndBeginsNoMatch() throws IOException {
    Owner bobs = claimFree(GUILD, "bob");
    append(bob(), START);
    done(table("bob").fence("ann"));
    done(table("bob").forget("ann"));

    assertThat(done(table("ann").claim(GUILD, bobs, "ann", ""))).contains(bobs);
    assertThat(takeOver(ann(), "ann")).isEqualTo(new Owner("bob", 1, ""));
    for (int i = 0; i < 200; i++) {
      assertThat(done(table("bob").claim("player:" + i, null, "ann", ""))).isEmpty();
      assertRefused(ann().append(i, List.of(START), false), false);
    }
    assertThat(done(table("bob").fence("ann"))).isEmpty();
    assertThat(bob().unfinished()).containsExactly(ID);
  }

  @Test
  void aFencedNodesKeysCanBeTakenOrReleased() {
    Owner taken = claimFree(GUILD, "ann");
    Owner released = claimFree("boot:chat", "ann");
    done(table("bob").fence("ann"));

    assertThat(done(table("bob").claim(GUILD, taken, "bob", "")).map(Owner::node)).contains("bob");
    assertThat(done(table("bob").release("boot:chat", released))).isEmpty();
    assertThat(done(table("bob").fence("ann"))).isEmpty();
  }

  @Test
  void aSubscribersVersionOnlyRises() {
    long highest = OwnerTable.LATEST;
    OwnerTable table = table("ann");
    done(table.subscribe(GUILD, "zero", 0));
    done(table.subscribe(GUILD, "high", highest - 1));
    done(table.subscribe(GUILD, "high", highest));
    done(table.subscribe(GUILD, "high", 3));
    done(table.unsubscribe(GUILD, "high", highest - 1));
    done(table.unsubscribe(GUILD, "absent", 1));
    assertThat(done(table.subscribers(GUILD))).isEqualTo(Map.of("zero", 0L, "high", highest));

    done(table.unsubscribe(GUILD, "high", highest));
    done(table.unsubscribe(GUILD, "zero", 5));
    assertThat(done(table.subscribers(GUILD))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1, OwnerTable.LATEST - 1, OwnerTable.LATEST})
  void theLatestVersionRemovesAnySubscriberAndLetsItSubscribeAgain(long version) {
    OwnerTable table = table("ann");
    done(table.subscribe(GUILD, "bob", version));
    assertThat(done(table.subscribers(GUILD))).isEqualTo(Map.of("bob", version));

    done(table.unsubscribe(GUILD, "bob", OwnerTable.LATEST));

    assertThat(done(table.subscribers(GUILD))).isEmpty();
    done(table.subscribe(GUILD, "bob", 0));
    assertThat(done(table.subscribers(GUILD))).isEqualTo(Map.of("bob", 0L));
  }

  @Test
  void subscribersOutlastAKeysOwners() {
    assertThat(done(table("bob").subscribe(GUILD, "bob", 1))).isEmpty();
    Owner owner = claimFree(GUILD, "ann");
    assertThat(done(table("bob").subscribe(GUILD, "cat", 2))).contains(owner);
    done(table("ann").release(GUILD, owner));
    assertThat(done(table("ann").subscribers(GUILD))).isEqualTo(Map.of("bob", 1L, "cat", 2L));

    append(ann(), START);
    assertThat(done(table("bob").subscribe(KEY, "bob", 1))).contains(new Owner("ann", 1, ""));
    done(ann().finish(ID, "over"));
    assertThat(done(table("ann").subscribers(KEY))).isEqualTo(Map.of("bob", 1L));
  }

  @Test
  void aThousandCallsMayBeOnTheirWayAtOnce() {
    List<String> keys = IntStream.range(0, 1000).mapToObj(i -> "player:" + i).toList();
    keys.stream().map(key -> table("ann").subscribe(key, key, 1)).toList().forEach(Records::done);

    List<CompletionStage<Map<String, Long>>> lists =
        keys.stream().map(table("bob")::subscribers).toList();

    assertThat(lists)
        .map(Records::done)
        .isEqualTo(keys.stream().map(key -> Map.of(key, 1L)).toList());
  }
}
