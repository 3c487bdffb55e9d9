package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoomStepTest extends RoomFixture {
  @Test
  void aStepRunsInputsThenTimersThenTheTick() {
    start(
        kind(room ->
                room.on(
                    1,
                    Void.class,
                    (player, none) -> {
                      seen.add("input at " + room.now().toMillis() % 100);
                      room.timers().after(ms(100), () -> seen.add("timer"));
                    }))
            .tickHertz(10));
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(1, null);
    seen.clear();
    onTick = () -> seen.add("tick");

    room.request(1, null);
    assertThat(seen).containsExactly("input at 0", "timer", "tick");
  }

  @Test
  void aRoomTicksAtItsRateAndAStallIsNotMadeUp() {
    start(kind().tickHertz(30));
    login("ann").joinOrCreate("game");
    AtomicInteger ticks = new AtomicInteger();
    onTick = ticks::incrementAndGet;
    node.advance(seconds(10));
    assertThat(ticks).hasValue(300);

    node.stall(seconds(10));
    node.settle();
    assertThat(ticks).hasValue(301);
    assertThat(node.metric("room_ticks", "timing", "late")).isZero();

    onTick =
        () -> {
          node.stall(ms(40));
          onTick = () -> {};
        };
    node.advance(ms(50));
    assertThat(node.metric("room_ticks", "timing", "late")).isPositive();
  }

  @Test
  void aTurnBasedRoomStepsOnlyForInputsAndTimers() {
    start(
        kind(
            room -> {
              long never = room.timers().after(seconds(3), () -> seen.add("cancelled"));
              room.timers().every(seconds(2), () -> seen.add(room.tick() + " " + room.now()));
              room.timers().cancel(never);
            }));
    login("ann").joinOrCreate("game");
    node.advance(seconds(5));
    assertThat(seen).containsExactly("join ann", "2 PT2S", "3 PT4S");
  }

  @Test
  void aHandlerAnswersOrRefusesOrFailsOnlyItsMessage() {
    start(
        kind(
            room ->
                room.answer(
                    1,
                    Integer.class,
                    (player, number) -> {
                      if (number < 0) {
                        throw TactusException.refused("negative", "Not below zero.");
                      }
                      return 100 / number;
                    })));
    TestRoom room = login("ann").joinOrCreate("game");

    assertThat(refusal(room.request(1, -1))).isEqualTo("422 negative");
    assertThat(room.request(1, 0).code()).isEqualTo(500);
    assertThat(refusal(room.request(1, "four"))).isEqualTo("400 bad_data");
    assertThat(room.request(9, null).message()).contains("1003", "9");
    assertThat(room.request(1, 4, Integer.class)).isEqualTo(25);
  }

  @Test
  void aMessageSentAgainUnderItsKeyIsAppliedOnce() {
    AtomicInteger count = new AtomicInteger();
    start(kind(room -> room.answer(1, Void.class, (player, none) -> count.incrementAndGet())));
    TestClient ann = login("ann");
    ann.joinOrCreate("game");

    assertThat(Stream.of("a", "b", "a").map(key -> ann.request(1003, 1, null, key)))
        .extracting(reply -> reply.data(Integer.class))
        .containsExactly(1, 2, 1);
  }

  @Test
  void pushesGoToThoseTheyAreFor() {
    start(
        kind(room ->
                room.on(
                    1,
                    Void.class,
                    (player, none) -> {
                      List<String> changing = new ArrayList<>(List.of("all"));
                      room.broadcast(1, changing);
                      changing.set(0, "others");
                      room.broadcast(1, changing, player);
                      room.send(player, 1, List.of("own"));
                    }))
            .maxSpectators(1));
    TestRoom ann = login("ann").joinOrCreate("game");
    TestRoom bob = login("bob").join(ann.id());
    TestRoom watcher = login("cat").spectate(ann.id());
    ann.request(1, null);

    assertThat(ann.pushes(1, JsonNode.class)).hasToString("[[\"all\"], [\"own\"]]");
    assertThat(bob.pushes(1, JsonNode.class))
        .hasToString("[[\"all\"], [\"others\"]]")
        .isEqualTo(watcher.pushes(1, JsonNode.class));
  }

  @Test
  void aSlowOrDroppedClientMissesOnlyTransientPushes() {
    start(
        kind(
            room ->
                room.on(
                    1,
                    Integer.class,
                    (player, number) -> {
                      room.broadcast(1, number);
                      room.broadcastTransient(2, number);
                    })));
    TestRoom ann = login("ann").joinOrCreate("game");
    TestClient bob = login("bob");
    TestRoom his = bob.join(ann.id());
    bob.setCongested(true);
    ann.request(1, 1);
    bob.close();
    ann.request(1, 2);
    bob.resume();
    ann.request(1, 3);

    assertThat(his.pushes(1, Integer.class)).containsExactly(1, 2, 3);
    assertThat(his.pushes(2, Integer.class)).containsExactly(3);
  }

  @Test
  void aTickThatKeepsThrowingClosesTheRoom() {
    start(kind().tickHertz(10));
    TestRoom room = login("ann").joinOrCreate("game");
    onTick = NodeFixture::bug;
    node.advance(ms(500));
    onTick = () -> {};
    node.advance(ms(100));
    onTick = NodeFixture::bug;
    node.advance(ms(900));
    assertThat(room.closedReason()).isEmpty();

    node.advance(ms(100));
    assertThat(room.closedReason()).contains("tick_failed");
  }

  @Test
  void eachRoomHasItsOwnRandomness() {
    start(kind(room -> room.answer(1, Void.class, (player, none) -> room.random().nextLong())));
    TestClient ann = login("ann");
    TestRoom first = ann.create("game", null, null);
    TestRoom second = ann.create("game", null, null);
    assertThat(Stream.of(first, first, second).map(room -> room.request(1, null, Long.class)))
        .doesNotHaveDuplicates();
  }

  @Test
  void anAssetIsAsItWasAtTheStart(@TempDir Path folder) throws IOException {
    Path cards = Files.writeString(folder.resolve("cards.json"), "\uFEFF{\"ace\": 11}\r\n");
    start(
        kind(room -> room.answer(1, Void.class, (player, none) -> room.asset("cards", Map.class)))
            .asset("cards", cards));
    Files.writeString(cards, "{}");
    assertThat(login("ann").joinOrCreate("game").request(1, null, JsonNode.class))
        .hasToString("{\"ace\":11}");
  }

  @Test
  void aRoomIsUsedOnlyInItsOwnCallbacks() {
    AtomicReference<RoomContext> leaked = new AtomicReference<>();
    start(kind(leaked::set));
    login("ann").joinOrCreate("game");
    assertThatThrownBy(() -> leaked.get().broadcast(1, null))
        .hasMessageContaining("outside its own callbacks");
  }
}
