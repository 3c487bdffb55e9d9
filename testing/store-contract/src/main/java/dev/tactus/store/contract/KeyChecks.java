package dev.tactus.store.contract;

import static dev.tactus.store.contract.Changes.delete;
import static dev.tactus.store.contract.Changes.ifRevision;
import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Changes.put;
import static dev.tactus.store.contract.Changes.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Player;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values, revisions, atomic writes and paging. */
abstract class KeyChecks extends Checks {
  KeyChecks(Supplier<StoreBackend> backends) {
    super(backends);
  }

  @Test
  void aValueIsThereFromItsPutToItsDelete() {
    assertThat(json(GUILD, "motto")).isEmpty();
    write(GUILD, put("motto", "\"onward\""));
    assertThat(json(GUILD, "motto")).contains("\"onward\"");
    write(GUILD, delete("motto"));
    assertThat(json(GUILD, "motto")).isEmpty();
    assertThat(write(GUILD, delete("motto")).applied()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"it's \"so\"; --", "a\0b", "%_*?[]", "{a}:b\n", "名前😀", " ", "007"})
  void anyTextIsAName(String text) {
    GroupId group = new GroupId(text, GroupId.Scope.NAMED, text);
    once(text, group, put(text, "1"), put(text + text, "2"));

    assertThat(json(group, text)).contains("1");
    assertThat(keys(group)).containsExactly(text, text + text);
    assertThat(done(store().groups(text, GroupId.Scope.NAMED, "", 9))).containsExactly(text);
  }

  @Test
  void jsonComesBackAsItWasWritten() {
    String large = "\"" + "é".repeat(524_287) + "\"";
    for (String json : List.of("{\"b\": 1.10, \"a\":[]}", "12345678901234567890123", large)) {
      write(GUILD, put("value", json));
      assertThat(json(GUILD, "value")).contains(json);
    }
  }

  @Test
  void groupsWithLikeNamesShareNothing() {
    List<GroupId> groups =
        List.of(
            new GroupId("a", GroupId.Scope.NAMED, "b:c"),
            new GroupId("a:b", GroupId.Scope.NAMED, "c"),
            new GroupId("a", GroupId.Scope.PLAYER, "b:c"),
            new GroupId("a", GroupId.Scope.NAMED, "B:C"),
            new GroupId("b", GroupId.Scope.NAMED, "b:c"));
    groups.forEach(group -> write(group, increment("count", 1)));

    assertThat(groups).allSatisfy(group -> assertThat(json(group, "count")).contains("1"));
  }

  @Test
  void aRevisionNeverComesBack() throws IOException {
    write(GUILD, put("key", "1"));
    long first = revision(GUILD, "key");
    write(GUILD, put("key", "1"));
    long second = revision(GUILD, "key");
    write(GUILD, delete("key"));
    rig.reopen();
    write(GUILD, put("key", "1"));

    assertThat(first).isPositive().isLessThan(second);
    assertThat(revision(GUILD, "key")).isGreaterThan(second);
  }

  @Test
  void aConditionHoldsOnlyAtItsRevision() {
    assertThat(write(GUILD, ifRevision(1, put("key", "1")))).isEqualTo(Commit.REFUSED);
    assertThat(write(GUILD, ifRevision(0, put("key", "2"))).applied()).isTrue();
    long seen = revision(GUILD, "key");

    assertThat(write(GUILD, ifRevision(0, put("key", "3")))).isEqualTo(Commit.REFUSED);
    assertThat(write(GUILD, ifRevision(seen, put("key", "4"))).applied()).isTrue();
    assertThat(write(GUILD, ifRevision(seen, delete("key")))).isEqualTo(Commit.REFUSED);
    assertThat(json(GUILD, "key")).contains("4");
  }

  @Test
  void eachChangeSeesThoseBeforeItAndGivesItsResult() {
    Commit commit = write(GUILD, put("a", "5"), increment("a", 2), update("b", "{}"), delete("c"));

    assertThat(commit.entries()).extracting(Entry::key).containsExactly("a", "a", "b", "c");
    assertThat(commit.entries()).extracting(Entry::json).containsExactly("null", "7", "{}", "null");
    assertThat(commit.entries().subList(1, 4))
        .extracting(Entry::revision)
        .containsExactly(revision(GUILD, "a"), revision(GUILD, "b"), 0L);
  }

  @Test
  void aFailedConditionUndoesTheWholeWrite() {
    write(GUILD, put("kept", "1"));

    assertThat(write(GUILD, put("new", "1"), delete("kept"), ifRevision(9, put("other", "1"))))
        .isEqualTo(Commit.REFUSED);
    assertThat(keys(GUILD)).containsExactly("kept");
  }

  @Test
  void incrementsAreExactOverAllOfALong() {
    write(GUILD, increment("high", Long.MAX_VALUE - 1), increment("high", 1));
    write(GUILD, increment("low", Long.MIN_VALUE));

    assertConflict(store().write(GUILD, List.of(increment("high", 1)), null));
    assertConflict(store().write(GUILD, List.of(increment("low", -1)), null));
    assertThat(json(GUILD, "high")).contains("9223372036854775807");
    assertThat(json(GUILD, "low")).contains("-9223372036854775808");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.5", "\"1\"", "{}", "null", "true", "9223372036854775808"})
  void incrementingWhatIsNoLongWritesNothing(String json) {
    write(GUILD, put("value", json));

    assertConflict(store().write(GUILD, List.of(put("new", "1"), increment("value", 1)), null));
    assertThat(json(GUILD, "value")).contains(json);
    assertThat(keys(GUILD)).containsExactly("value");
  }

  @Test
  void keysComeInPagesInTheOrderOfUtf8() {
    // UTF-16 would put the last two the other way round.
    List.of("😀", "b", "～", "B", "ab", "a").forEach(key -> write(GUILD, put(key, "1")));

    assertThat(done(store().keys(GUILD, "", 3))).containsExactly("B", "a", "ab");
    assertThat(done(store().keys(GUILD, "ab", 3))).containsExactly("b", "～", "😀");
    assertThat(done(store().keys(GUILD, "aa", 1))).containsExactly("ab");
    assertThat(done(store().keys(GUILD, "😀", 3))).isEmpty();
    assertThat(done(store().keys(GUILD, "", 0))).isEmpty();
  }

  @Test
  void groupsComeInPagesWhileTheyHaveKeys() {
    for (String id : List.of("d", "b", "a", "c")) {
      write(groupOf("game", new Player(id)), put("x", "1"), put("y", "1"));
    }
    write(GUILD, put("x", "1"));
    write(groupOf("other", ANN), put("x", "1"));
    write(groupOf("game", new Player("b")), delete("x"), delete("y"));

    assertThat(done(store().groups("game", GroupId.Scope.PLAYER, "", 2))).containsExactly("a", "c");
    assertThat(done(store().groups("game", GroupId.Scope.PLAYER, "c", 2))).containsExactly("d");
    assertThat(done(store().groups("game", GroupId.Scope.NAMED, "", 9))).containsExactly("guild");
  }
}
