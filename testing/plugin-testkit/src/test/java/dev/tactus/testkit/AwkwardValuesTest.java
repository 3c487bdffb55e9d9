package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomRef;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.store.Group;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each value that JSON can't carry as it is, in each place where a room or a service sends one. */
class AwkwardValuesTest extends RoomFixture {
  record Cell(int x, int y) {}

  @SuppressWarnings("UnusedVariable") // The mapper reads it.
  static final class Link {
    final List<Link> next = new ArrayList<>();
  }

  record Shown(int count, Object odd) {}

  /** The value, what viewers get for it, and the words that the log or the refusal has. */
  enum Awkward {
    HALF_AN_EMOJI("['Ann \uFFFD','Bob']", "half of a character"),
    HALF_AN_EMOJI_AS_KEYS("{'\uFFFD':2}", "half of a character"),
    NOT_FINITE("['NaN','-Infinity']", "NaN or infinite"),
    BEYOND_2_TO_THE_53("9007199254740993", "beyond 2^53"),
    CYCLE("{'next':[null]}", "makes a cycle"),
    TOO_DEEP(null, "deep"),
    NULL_KEY("{'a':2,'null':1}", "null key"),
    EQUAL_KEYS("{'1':0}", "keys that are equal"),
    RECORD_KEY("{'{\\'x\\':1,\\'y\\':2}':0}", null);

    final String shown;
    final String words;

    Awkward(String shown, String words) {
      this.shown = shown;
      this.words = words;
    }

    Object value() {
      return switch (this) {
        case HALF_AN_EMOJI -> Set.of("Ann \ud83d", "Bob");
        case HALF_AN_EMOJI_AS_KEYS -> Map.of("\ud83d", 1, "\ud83e", 2);
        case NOT_FINITE -> new double[] {Double.NaN, Double.NEGATIVE_INFINITY};
        case BEYOND_2_TO_THE_53 -> (1L << 53) + 1;
        case CYCLE -> clique(1);
        case TOO_DEEP -> {
          Object deep = 0;
          for (int i = 0; i < 5000; i++) {
            deep = i % 2 == 0 ? List.of(deep) : new Object[] {deep};
          }
          yield deep;
        }
        case NULL_KEY -> {
          Map<String, Integer> map = new HashMap<>(Map.of("a", 2));
          map.put(null, 1);
          yield map;
        }
        case EQUAL_KEYS -> Map.of(1, 0, "1", 0);
        case RECORD_KEY -> Map.of(new Cell(1, 2), 0);
      };
    }

    void assertShownAs(JsonNode odd) {
      if (shown == null) {
        assertThat(odd.toString()).matches("\\[{500,512}null]+");
      } else {
        assertThat(odd.toString().replace('"', '\'')).isEqualTo(shown);
      }
    }
  }

  /** One of several objects that each refer to all. */
  private static Link clique(int size) {
    List<Link> all = Stream.generate(Link::new).limit(size).toList();
    all.forEach(link -> link.next.addAll(all));
    return all.get(0);
  }

  private void startTicking(Consumer<RoomContext> setUp, Consumer<RoomContext> tick) {
    builder.verifyMatches();
    start(
        RoomType.of(
                "game",
                room -> {
                  setUp.accept(room);
                  return new Room() {
                    @Override
                    public void onTick() {
                      tick.accept(room);
                    }
                  };
                })
            .tickHertz(10));
  }

  @ParameterizedTest
  @EnumSource
  void aRoomShowsItAtEveryTickAndPlaysOn(Awkward awkward) {
    startTicking(
        room -> {
          room.state(
              () -> new Shown((int) room.tick(), room.tick() % 5 == 1 ? 0 : awkward.value()));
          room.on(1, Void.class, (player, none) -> room.finish(new Shown(0, awkward.value())));
        },
        room -> {
          room.broadcast(1, new Shown(0, awkward.value()));
          if (awkward != Awkward.TOO_DEEP) {
            room.label(new Shown(0, awkward.value()));
          }
        });
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");

    node.advance(ms(2200));

    assertThat(room.state(JsonNode.class).path("count").asInt()).isGreaterThan(20);
    awkward.assertShownAs(room.state(JsonNode.class).path("odd"));
    awkward.assertShownAs(room.pushes(1, JsonNode.class).get(20).path("odd"));
    if (awkward != Awkward.TOO_DEEP) {
      awkward.assertShownAs(listed(ann).at("/0/labels/odd"));
    }
    room.request(1, null);
    assertThat(room.closedReason()).contains("finished");
    awkward.assertShownAs(ann.pushes(ROOMS, 102, JsonNode.class).get(0).at("/outcome/odd"));
    assertThat(logged("Shown.odd"))
        .hasSize(awkward.words == null ? 0 : 1)
        .allMatch(line -> line.contains(awkward.words));
  }

  @Test
  void objectsThatAllReferToEachOtherAreShownToo() {
    start(kind(room -> room.state(() -> new Shown(7, clique(30)))));

    assertThat(login("ann").joinOrCreate("game").state(Shown.class).count()).isEqualTo(7);
  }

  @ParameterizedTest
  @EnumSource
  void aReplyIsRepairedOrFails(Awkward awkward) {
    start(kind(room -> room.answer(1, Void.class, (player, none) -> awkward.value())));
    TestClient ann = login("ann");
    ann.joinOrCreate("game");

    for (Reply reply :
        List.of(
            ann.request(1003, 1, null),
            asService(main -> CompletableFuture.completedStage(awkward.value())))) {
      switch (awkward) {
        case CYCLE, TOO_DEEP, NULL_KEY, EQUAL_KEYS -> assertThat(reply.code()).isEqualTo(500);
        case HALF_AN_EMOJI_AS_KEYS ->
            assertThat(reply.data(Object.class)).hasToString("{\uFFFD=2}");
        default -> awkward.assertShownAs(reply.data(JsonNode.class));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HALF_AN_EMOJI_AS_KEYS", "CYCLE", "TOO_DEEP", "NULL_KEY", "EQUAL_KEYS"})
  void aCallOrAWriteThrowsAndTheMatchGoesOn(Awkward awkward) {
    startTicking(
        room -> room.state(room::tick),
        room -> {
          if (room.tick() % 2 == 0) {
            room.call("main", "take", awkward.value(), Void.class);
          } else {
            room.store().group("guild").put("key", awkward.value());
          }
          seen.add("sent");
        });
    TestRoom room = login("ann").joinOrCreate("game");

    node.advance(seconds(2));

    assertThat(room.state(Integer.class)).isGreaterThanOrEqualTo(20);
    assertThat(seen).isEmpty();
  }

  record Exact(String half, double nan, long big, Map<Cell, String> marks) {}

  @Test
  void insideTheServerTheRestArriveExactly() {
    Exact exact = new Exact("Ann \ud83d", Double.NaN, Long.MAX_VALUE, Map.of(new Cell(1, 2), "x"));
    serviceSetUp = main -> main.on("echo", Exact.class, call -> call.reply(call.data()));
    start(
        RoomType.of(
                "game",
                String.class,
                (room, options) -> {
                  seen.add(options);
                  return new Room() {
                    @Override
                    public void onJoin(Player player) {
                      seen.add(room.seat(player, Exact.class));
                      note(room.call("main", "echo", exact, Exact.class));
                      Group own = room.store().ofPlayer(player);
                      own.put("key", exact);
                      note(own.get("key", Exact.class).thenApply(Optional::orElseThrow));
                    }
                  };
                })
            .admission(
                Void.class, (context, applicant) -> CompletableFuture.completedStage(exact)));

    String id =
        asService(main -> main.rooms().create("game", exact.half()).thenApply(RoomRef::id))
            .data(String.class);
    login("ann").join(id);
    node.settle();

    assertThat(seen).containsExactly(exact.half(), exact, exact, exact);
  }

  @Test
  void aCallKeepsTheOrderOfLinkedCollections() {
    serviceSetUp =
        main -> main.on("take", JsonNode.class, call -> call.reply(call.data().toString()));
    start(
        kind(
            room ->
                note(room.call("main", "take", new LinkedHashSet<>(List.of(2, 1)), String.class))));

    login("ann").joinOrCreate("game");
    node.settle();

    assertThat(seen).contains("[2,1]");
  }

  @SuppressWarnings("NonApiType") // Games declare these too.
  record Concurrent(ConcurrentMap<String, Integer> one, ConcurrentHashMap<String, Integer> other) {}

  @Test
  void aRoomReadsAConcurrentMapInTheOrderOfItsJson() {
    start(kind(room -> room.answer(1, Concurrent.class, (player, maps) -> maps.toString())));
    Map<String, Integer> map = new TreeMap<>(Comparator.reverseOrder());
    map.putAll(Map.of("a", 1, "q", 2, "z", 3));

    assertThat(
            login("ann")
                .joinOrCreate("game")
                .request(1, Map.of("one", map, "other", map), String.class))
        .isEqualTo("Concurrent[one={z=3, q=2, a=1}, other={z=3, q=2, a=1}]");
  }

  @Test
  void aReasonIsRepairedAndLogged() {
    builder.verifyMatches();
    start(kind(room -> room.on(1, Void.class, (player, none) -> room.close("Ann \ud83d"))));
    TestRoom room = login("ann").joinOrCreate("game");

    room.request(1, null);

    assertThat(room.closedReason()).contains("Ann \uFFFD");
    assertThat(logged("half of a character")).isNotEmpty();
  }

  @Test
  void aClientsHalfEmojiIsRefusedAndItsWholeNumbersMayHaveAPoint() {
    serviceSetUp = main -> main.route(7, 2, Shown.class, echo -> echo.reply(echo.data()));
    start(kind(room -> room.answer(1, Shown.class, (player, data) -> data)));
    TestClient ann = login("ann");
    ann.joinOrCreate("game");

    for (int[] route : new int[][] {{7, 2}, {1003, 1}}) {
      assertThat(ann.request(route[0], route[1], Map.of("count", 50.0), Shown.class).count())
          .isEqualTo(50);
      assertThat(refusal(ann.request(route[0], route[1], Map.of("count", 50.5))))
          .isEqualTo("400 bad_data");
      assertThat(ann.request(route[0], route[1], Map.of("odd", List.of("\ud83d"))).toString())
          .contains("400", "half of a surrogate pair");
      assertThat(ann.request(route[0], route[1], Map.of("odd", "\ud83d\ude00"), Shown.class).odd())
          .isEqualTo("\ud83d\ude00");
    }
  }

  @Test
  void aViewThatThrowsAffectsOnlyItsOwnPlayer() {
    startTicking(
        room -> {
          room.stateFor(
              player -> {
                if (player.equals(room.players().get(0)) && room.tick() > 5 && room.tick() < 60) {
                  bug();
                }
                return player.equals(room.players().get(0)) ? 0 : room.tick();
              });
          room.snapshots(seconds(1), Integer.class, () -> 0, none -> {});
        },
        room -> {});
    TestRoom ann = login("ann").joinOrCreate("game");
    TestRoom bob = login("bob").join(ann.id());

    node.advance(seconds(4));
    assertThat(bob.state(Integer.class)).isGreaterThanOrEqualTo(40);
    assertThat(logged("threw")).hasSize(1);

    node.advance(seconds(3));
    assertThat(ann.closedReason()).isEmpty();
  }
}
