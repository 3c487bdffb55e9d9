package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.api.store.Group;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoreUpdateTest extends StoreFixture {
  record Item(String name, int uses) {}

  record Hero(Wallet wallet, List<Item> items, Map<String, Wallet> banks) {}

  record Bag(Set<Item> items, int slots) {}

  record Price(BigDecimal amount, int sold) {}

  private void given(String json) throws IOException {
    JsonNode value = new ObjectMapper().readTree(json.replace('\'', '"'));
    inGuild(guild -> guild.put("key", value));
  }

  private <T> T update(Class<T> type, UnaryOperator<T> change) {
    return inGuild(guild -> guild.update("key", type, change));
  }

  @Test
  void noValueStartsAsZeroOrEmpty() {
    assertThat(update(Wallet.class, old -> old.plus(2))).isEqualTo(new Wallet(2));
    inGuild(guild -> guild.update("number", Long.class, old -> old + 3));
    inGuild(guild -> guild.update("text", String.class, old -> old + "a"));
    inGuild(guild -> guild.update("flag", Boolean.class, old -> !old));
    inGuild(guild -> guild.update("array", int[].class, old -> new int[old.length + 1]));

    assertThat(Stream.of("number", "text", "flag", "array").map(this::stored))
        .containsExactly("3", "'a'", "true", "[0]");
  }

  @Test
  void fieldsThatTheTypeLacksAreKeptAtEveryDepth() throws IOException {
    given(
        """
        {'title':'sir', 'wallet':{'coins':1,'gems':2}, 'items':[{'name':'axe','uses':1,'rune':7}],
         'banks':{'east':{'coins':3,'gems':4}, 'west':{'coins':5,'gems':6}}}""");

    update(
        Hero.class,
        old ->
            new Hero(
                old.wallet().plus(1), List.of(new Item("axe", 2)), Map.of("east", new Wallet(0))));

    assertThat(stored("key"))
        .isEqualTo(
            "{'wallet':{'coins':2,'gems':2},'items':[{'name':'axe','uses':2,'rune':7}],"
                + "'banks':{'east':{'coins':0,'gems':4}},'title':'sir'}");
  }

  @Test
  void anElementThatMovesTakesItsUnknownFieldsAlong() throws IOException {
    given("{'items':[{'name':'axe','rune':1}, {'name':'bow','rune':2}, {'name':'cap','rune':3}]}");

    update(
        Hero.class,
        old -> new Hero(null, List.of(old.items().get(2), new Item("dart", 0)), Map.of()));

    assertThat(stored("key"))
        .contains("[{'name':'cap','uses':0,'rune':3},{'name':'dart','uses':0}]");
  }

  @Test
  void membersOfASetKeepTheirOwnUnknownFields() throws IOException {
    given("{'items':[{'age':1,'name':'bow','uses':0}, {'age':2,'name':'axe','uses':0}]}");

    update(Bag.class, old -> new Bag(old.items(), 9));

    assertThat(stored("key")).contains("'bow','uses':0,'age':1", "'axe','uses':0,'age':2");
  }

  private String itemsAfter(String items, UnaryOperator<List<Item>> change) throws IOException {
    given("{'items':" + items + "}");
    update(Hero.class, old -> new Hero(null, change.apply(old.items()), Map.of()));
    return stored("key").replaceAll(".*'items':(.*]).*", "$1").replace("'uses':0,", "");
  }

  @Test
  void anElementNeverGetsTheUnknownFieldsOfAnother() throws IOException {
    String twins = "[{'name':'axe','rune':1}, {'name':'axe','rune':2}]";

    assertThat(itemsAfter("[{'name':'axe','rune':1}]", old -> List.of(new Item("bow", 1))))
        .isEqualTo("[{'name':'bow','uses':1}]");
    assertThat(itemsAfter(twins, old -> old.subList(1, 2))).isEqualTo("[{'name':'axe','rune':2}]");
  }

  @Test
  void elementsThatAreAlikeAreMatchedByTheirOrder() throws IOException {
    String twins = "[{'name':'axe','uses':1,'rune':1}, {'name':'axe','uses':2,'rune':2}]";

    assertThat(itemsAfter(twins, old -> List.of(new Item("axe", 2), new Item("axe", 3))))
        .isEqualTo("[{'name':'axe','uses':2,'rune':1},{'name':'axe','uses':3,'rune':2}]");
    assertThat(
            itemsAfter(twins, old -> List.of(new Item("bow", 1), new Item("axe", 9), old.get(1))))
        .endsWith("1},{'name':'axe','uses':9,'rune':1},{'name':'axe','uses':2,'rune':2}]");
    assertThat(
            itemsAfter(twins.replace("'rune':2", "'rune':1"), old -> List.of(new Item("axe", 5))))
        .isEqualTo("[{'name':'axe','uses':5,'rune':1}]");
  }

  @Test
  void anUpdateThatWouldLoseOrMisplaceUnknownFieldsIsRefused() throws IOException {
    given("{'items':[{'name':'axe','uses':1,'rune':1}, {'name':'axe','uses':2,'rune':2}]}");
    List<UnaryOperator<List<Item>>> changes =
        List.of(
            old -> List.of(new Item("axe", 2)),
            old -> List.of(old.get(1), new Item("axe", 1)),
            old -> List.of(new Item("axe", 2), new Item("axe", 1)),
            old -> List.of(new Item("axe", 3), new Item("axe", 2)));

    for (UnaryOperator<List<Item>> change : changes) {
      assertRefused(Hero.class, old -> new Hero(null, change.apply(old.items()), Map.of()));
    }
  }

  @Test
  void theOrderOfAnUnorderedSetMatchesNothing() throws IOException {
    given("{'items':[{'name':'axe','uses':5,'rune':2}, {'name':'axe','uses':1,'rune':1}]}");

    update(Bag.class, old -> new Bag(Set.copyOf(old.items()), 9));

    assertThat(stored("key")).contains("'uses':1,'rune':1", "'uses':5,'rune':2");
    assertRefused(Bag.class, old -> new Bag(Set.of(new Item("axe", 7), new Item("axe", 5)), 9));
  }

  record Quest(String title, String state) {}

  record Diary(List<Quest> items) {}

  @Test
  void aChangeToSomeOfTheTextThatIdentifiesAnElementIsRefused() throws IOException {
    given("{'items':[{'title':'rats','state':'open','rune':1}]}");

    assertRefused(Diary.class, old -> new Diary(List.of(new Quest("rats", "done"))));
  }

  private <T> void assertRefused(Class<T> type, UnaryOperator<T> change) {
    String before = stored("key");
    String why =
        inGuild(
            guild -> guild.update("key", type, change).handle((value, failure) -> "" + failure));

    assertThat(why).contains("the elements of items", "[rune]");
    assertThat(stored("key")).isEqualTo(before);
  }

  @Test
  void aChangedElementKeepsItsOwnWhereverItGoes() throws IOException {
    assertThat(
            itemsAfter(
                "[{'name':'axe','rune':1}, {'name':'bow','rune':2}, {'name':'cap','rune':3}]",
                old -> List.of(new Item("cap", 1), new Item("axe", 2))))
        .isEqualTo("[{'name':'cap','uses':1,'rune':3},{'name':'axe','uses':2,'rune':1}]");
  }

  sealed interface Gear {}

  record Sword(int damage) implements Gear {}

  record Shield(int damage) implements Gear {}

  record Knight(Gear held, List<Gear> spare, Map<Item, Gear> slots) {}

  @Test
  void anObjectTakesItsUnknownFieldsToAnotherPlace() throws IOException {
    given("{'held':{'@type':'Sword','damage':1,'rune':1}}");

    update(Knight.class, old -> new Knight(new Sword(2), List.of(old.held()), Map.of()));

    assertThat(stored("key"))
        .contains("'held':{'@type':'Sword','damage':2}", "[{'@type':'Sword','damage':1,'rune':1}]");
  }

  @Test
  void sealedTypesRecordKeysAndOrderSurviveAPutAndAnUpdate() throws IOException {
    Map<Item, Gear> slots = new LinkedHashMap<>();
    slots.put(new Item("z", 0), new Shield(1));
    slots.put(new Item("a", 0), new Sword(1));
    Knight knight = new Knight(new Shield(2), List.of(new Sword(3), new Shield(3)), slots);
    inGuild(guild -> guild.put("key", knight));

    update(Wallet.class, old -> old.plus(1));
    update(Knight.class, old -> old);

    assertThat(inGuild(guild -> guild.get("key", Knight.class)).orElseThrow())
        .hasToString(knight.toString());
    assertThat(stored("key")).contains("'coins':1");
  }

  @Test
  void aValueThatWouldComeBackChangedIsRefusedAndWritesNothing() {
    Map<String, Wallet> reversed = new TreeMap<>(Comparator.reverseOrder());
    Hero hero = new Hero(null, List.of(), reversed);

    assertThat(request(store -> store.group("guild").put("key", hero)).code()).isEqualTo(500);
    assertThat(request(store -> store.group("guild").update("key", Hero.class, old -> hero)).code())
        .isEqualTo(500);
    assertThat(stored("key")).isEqualTo("nothing");
  }

  @Test
  void noDigitIsLost() {
    BigDecimal amount = new BigDecimal("12345678901234567890.10");
    inGuild(guild -> guild.put("key", new Price(amount, 0)));

    update(Wallet.class, old -> old.plus(1));

    assertThat(update(Price.class, old -> new Price(old.amount(), 1)))
        .isEqualTo(new Price(amount, 1));
  }

  @Test
  void aChangeThatThrowsWritesNothingAndHoldsUpNoOther() {
    Reply reply =
        request(
            store -> {
              CompletionStage<Wallet> refused =
                  store
                      .group("guild")
                      .update(
                          "key",
                          Wallet.class,
                          old -> {
                            throw TactusException.refused("too_poor", "Not enough coins.");
                          });
              store.group("guild").update("key", Wallet.class, old -> old.plus(1));
              return refused;
            });

    assertThat(failure(reply)).isEqualTo("422 too_poor");
    assertThat(stored("key")).isEqualTo("{'coins':1}");
  }

  @Test
  void anUpdateThatLosesARaceRunsAgainOnTheNewValue() {
    Wallet result =
        inGuild(
            guild -> {
              CompletionStage<Wallet> update =
                  guild.update(
                      "key",
                      Wallet.class,
                      old -> {
                        seen.add(old.coins());
                        return old.plus(1);
                      });
              guild.put("key", new Wallet(10));
              return update;
            });

    assertThat(seen).containsExactly(0L, 10L);
    assertThat(result).isEqualTo(new Wallet(11));
  }

  @Test
  void anUpdateThatAlwaysLosesGivesUp() {
    Reply reply =
        request(
            store ->
                store
                    .group("guild")
                    .update(
                        "key",
                        Long.class,
                        old -> {
                          store.group("guild").increment("key", 1);
                          return -1L;
                        }));

    assertThat(failure(reply)).isEqualTo("503 contended");
    assertThat(stored("key")).isEqualTo("200");
  }

  @Test
  void oneServicesUpdatesWaitInABoundedLine() {
    Reply last =
        request(
            store -> {
              Group guild = store.group("guild");
              IntStream.range(0, 10_000)
                  .forEach(i -> guild.update("key", Long.class, old -> old + 1));
              return guild.update("key", Long.class, old -> old + 1);
            });

    assertThat(failure(last)).isEqualTo("503 overloaded");
    assertThat(update(Long.class, old -> old)).isEqualTo(10_000);
  }

  @Test
  void aStoppingServiceCanSaveButIsToldThatItCannotUpdate() {
    node.close();
    ServiceProvider saver =
        plugin ->
            List.of(
                ServiceType.atBoot(
                    "saver",
                    context -> {
                      Group saves = context.store().group("saves");
                      note(saves.get("stops", Long.class));
                      return new Service() {
                        @Override
                        public void onStop() {
                          saves.increment("stops", 1);
                          try {
                            saves.update("stops", Long.class, old -> old + 10);
                          } catch (IllegalStateException refusal) {
                            seen.add(refusal.getMessage());
                          }
                        }
                      };
                    }));
    node = TestNode.builder().plugin("game", saver).start();

    node.restart();

    assertThat(seen).hasSize(3).startsWith(Optional.empty()).endsWith(Optional.of(1L));
    assertThat(seen.get(1)).asString().contains("game/saver is stopping", "use put");
  }
}
