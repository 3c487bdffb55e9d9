package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomRef;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.ServiceContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What docs/games/worlds.md says of rooms that never end. */
class WorldTest extends RoomFixture {
  record Move(Player player, String item) {}

  record Bag(List<String> items) {}

  private RoomType world(Consumer<RoomContext> setUp) {
    return kind(room -> {
          room.snapshots(seconds(5), Integer.class, () -> 0, saved -> {});
          setUp.accept(room);
        })
        .keepEmpty(RoomType.FOREVER)
        .tickHertz(1)
        .followsReloads();
  }

  private void reload(RoomType next) {
    node.reload("game", (RoomProvider) plugin -> List.of(next));
  }

  /** Notes a timer's name and the match time in seconds. */
  private Runnable chime(RoomContext room, String name) {
    return () -> seen.add(name + " " + room.now().toSeconds());
  }

  private void openAndRun(RoomType first, Duration time) {
    start(first);
    asService(main -> main.rooms().getOrCreate("game", "the one", null).thenApply(RoomRef::id));
    node.advance(time);
    seen.clear();
  }

  @Test
  void aTimerThatANewBuildAddsStartsThenAndTheOthersKeepTheirTimes() {
    openAndRun(world(room -> room.timers().every(seconds(10), chime(room, "spawn"))), seconds(13));

    reload(
        world(
            room -> {
              room.timers().every(seconds(4), chime(room, "rain"));
              room.timers().every(seconds(10), chime(room, "spawn"));
            }));
    node.advance(seconds(9));

    assertThat(seen).containsExactly("rain 17", "spawn 20", "rain 21");
  }

  @Test
  void aTimerThatANewBuildDropsIsGoneAndOneThatHasEndedStaysSo() {
    Consumer<RoomContext> shared =
        room -> {
          room.timers().after(seconds(2), chime(room, "fired"));
          long cancelled = room.timers().every(seconds(3), chime(room, "cancelled"));
          room.timers().after(seconds(4), () -> room.timers().cancel(cancelled));
          room.timers().after(seconds(15), chime(room, "kept"));
        };
    openAndRun(
        world(shared.andThen(room -> room.timers().every(seconds(1), chime(room, "old")))),
        seconds(13));

    reload(world(shared));
    node.advance(seconds(9));

    assertThat(seen).containsExactly("kept 15");
  }

  @Test
  void addedTimersLeaveScheduledOnesAloneAlsoThroughACrash() {
    Consumer<RoomContext> shared =
        room -> {
          room.onMessage("dawn", Void.class, none -> chime(room, "dawn").run());
          room.timers().after(seconds(1), () -> room.schedule(seconds(19), "dawn", null));
        };
    builder.verifyMatches();
    openAndRun(world(shared), seconds(13));

    reload(world(shared.andThen(room -> room.timers().every(seconds(4), chime(room, "rain")))));
    node.crash();
    node.advance(seconds(9));

    assertThat(seen).containsExactly("rain 17", "dawn 20", "rain 21");
  }

  @Test
  void aRoomThatNeverGetsItsSnapshotIsNamedOnce() {
    openAndRun(
        world(
            room ->
                room.timers().after(seconds(1), () -> room.timers().every(seconds(1), () -> {}))),
        seconds(59));
    assertThat(logged("for a snapshot")).isEmpty();

    node.advance(seconds(300));

    assertThat(logged("for a snapshot"))
        .singleElement()
        .asString()
        .contains("of game", "room.schedule");
  }

  @Test
  void anItemIsDroppedOnceIfTheNodeDiesBetweenTheWriteAndItsResult() {
    AtomicInteger takes = new AtomicInteger();
    AtomicBoolean written = new AtomicBoolean();
    serviceSetUp =
        main ->
            main.on(
                "take",
                Move.class,
                call -> {
                  takes.incrementAndGet();
                  call.replyWith(
                      main.store()
                          .ofPlayer(call.data().player())
                          .update(
                              "bag",
                              Bag.class,
                              bag -> {
                                List<String> items = new ArrayList<>(bag.items());
                                if (!items.remove(call.data().item())) {
                                  throw TactusException.refused(
                                      "no_item", "You have no such item.");
                                }
                                return new Bag(items);
                              })
                          .thenRun(() -> written.set(true)));
                });
    start(
        kind(
            room -> {
              List<String> ground = new ArrayList<>();
              room.state(() -> new Bag(ground));
              room.on(
                  1,
                  String.class,
                  (player, item) -> room.callThen("main", "take", new Move(player, item), "taken"));
              room.onResult(
                  "taken",
                  result -> {
                    if (result.failure().isEmpty()) {
                      ground.add(result.sent(Move.class).item());
                    }
                  });
            }));
    TestClient ann = login("ann");
    asService(main -> main.store().ofPlayer(ann.player()).put("bag", new Bag(List.of("axe"))));
    TestRoom zone = ann.joinOrCreate("game");

    zone.send(1, "axe");
    for (int steps = 0; steps < 100 && !written.get(); steps++) {
      node.step();
    }
    assertThat(written).isTrue();
    node.crash();

    assertThat(login("ann").room(zone.id()).state(Bag.class).items()).containsExactly("axe");
    assertThat(takes).as("the repeated call gets the kept answer").hasValue(1);
    assertThat(
            asService(main -> main.store().ofPlayer(ann.player()).get("bag", Bag.class))
                .data(Bag.class)
                .items())
        .isEmpty();
  }

  @Test
  void aCodeComesWithTheCallThatFindsTheRoomAndNotWithItsId() {
    start(kind().privateRooms());
    Function<ServiceContext, CompletionStage<RoomRef>> find =
        main -> main.rooms().getOrCreate("game", "the one", null);
    String id = asService(main -> find.apply(main).thenApply(RoomRef::id)).data(String.class);

    String code = asService(main -> find.apply(main).thenApply(RoomRef::code)).data(String.class);

    assertThat(
            asService(
                    main ->
                        CompletableFuture.completedStage(main.rooms().room(id).code().isEmpty()))
                .data(Boolean.class))
        .isTrue();
    TestClient ann = login("ann");
    for (String wrong : List.of(id, id + "-", id + "-" + "0".repeat(20), "-", "")) {
      assertThat(refusal(ann.request(ROOMS, JOIN, Map.of("code", wrong))))
          .as(wrong)
          .isEqualTo("404 no_room");
    }
    assertThat(ann.request(ROOMS, JOIN, Map.of("code", code)).code()).isEqualTo(200);
  }
}
