package dev.tactus.testkit;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A leave, a kick and a close are told only when the writes of their hooks have landed. */
class DeparturesTest extends RoomFixture {
  private static final int KICK = 1;
  private static final int QUIT = 2;
  private static final int THINK = 3;

  private final List<Call<Void>> saves = new ArrayList<>();

  /** Each hook makes two calls in a chain, which the test answers. */
  private RoomType saving(int hertz) {
    serviceSetUp =
        main -> {
          main.on("save", Void.class, saves::add);
          main.on("think", Void.class, call -> {});
        };
    return RoomType.of(
            "game",
            room -> {
              room.on(KICK, Player.class, (host, player) -> room.kick(player, "out"));
              room.answer(
                  QUIT,
                  Void.class,
                  (player, none) -> {
                    room.close("quit");
                    return "bye";
                  });
              room.on(
                  THINK,
                  Void.class,
                  (player, none) -> room.call("main", "think", null, Void.class));
              Runnable save =
                  () ->
                      room.call("main", "save", null, Void.class)
                          .thenRun(() -> room.call("main", "save", null, Void.class));
              return new Room() {
                @Override
                public void onLeave(Player player) {
                  save.run();
                }

                @Override
                public void onClose(String reason) {
                  save.run();
                }
              };
            })
        .tickHertz(hertz);
  }

  private void assertToldAfterBothSaves(BooleanSupplier isTold) {
    for (int save = 0; save < 2; save++) {
      node.advance(ms(200));
      assertThat(isTold.getAsBoolean()).as("told before save %d", save).isFalse();
      saves.remove(0).reply();
    }
    node.advance(ms(200));
    assertThat(isTold.getAsBoolean()).isTrue();
  }

  private static int sendLeave(TestClient client, TestRoom room) {
    return client.send(ROOMS, LEAVE, Map.of("room", room.id()));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aLeaveWaitsForItsOwnChainAndForNoOtherCall(int hertz) {
    start(saving(hertz));
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    room.request(THINK, null);
    int leave = sendLeave(ann, room);
    assertToldAfterBothSaves(() -> ann.isAnswered(leave));
    assertThat(ann.await(leave).code()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aKickHoldsItsPushAndItsAnswerButNotTheOtherPlayers(int hertz) {
    start(saving(hertz));
    TestClient ann = login("ann");
    TestClient bob = login("bob");
    TestRoom anns = ann.joinOrCreate("game");
    TestRoom bobs = bob.joinOrCreate("game");
    int kick = anns.send(KICK, bob.player());
    node.advance(ms(100));
    assertThat(login("cat").joinOrCreate("game").request(THINK, null).code()).isEqualTo(200);
    assertToldAfterBothSaves(() -> ann.isAnswered(kick) || bobs.closedReason().isPresent());
    assertThat(ann.isAnswered(kick)).isTrue();
    assertThat(bobs.closedReason()).contains("out");
  }

  @Test
  void theMessageThatClosesARoomWaits() {
    start(saving(0));
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    int quit = room.send(QUIT, null);
    assertToldAfterBothSaves(() -> ann.isAnswered(quit) || room.closedReason().isPresent());
    assertThat(ann.await(quit).data(String.class)).isEqualTo("bye");
  }

  @Test
  void aServicesCloseWaits() {
    start(saving(0));
    String room = login("ann").joinOrCreate("game").id();
    asService(
        main -> {
          note(main.rooms().room(room).close("over").thenApply(done -> "closed"));
          return completedFuture(null);
        });
    assertToldAfterBothSaves(() -> seen.contains("closed"));
  }

  @Test
  void aKickedPlayerWhoComesBackAtOnceHearsOfTheKickFirst() {
    start(saving(0));
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    room.send(KICK, ann.player());
    node.settle();
    ann.join(room.id());
    assertThat(ann.pushes(ROOMS, 102, JsonNode.class)).hasSize(1);
    node.advance(seconds(5));
    assertThat(ann.pushes(ROOMS, 102, JsonNode.class)).isEmpty();
    assertThat(room.request(THINK, null).code()).isEqualTo(200);
  }

  @Test
  void theWaitEndsAfterFourSeconds() {
    start(saving(0));
    TestClient ann = login("ann");
    int leave = sendLeave(ann, ann.joinOrCreate("game"));
    node.advance(ms(3900));
    assertThat(ann.isAnswered(leave)).isFalse();
    node.advance(ms(200));
    assertThat(ann.isAnswered(leave)).isTrue();
    assertThat(logged("haven't landed in 4 s")).hasSize(1);
  }

  @Test
  void theStoreHasEveryUpdateWhenALeaveIsAnswered() {
    start(
        RoomType.of(
                "game",
                room -> {
                  Consumer<Player> stay =
                      player ->
                          room.store()
                              .ofPlayer(player)
                              .update("stays", Long.class, stays -> stays + 1);
                  return new Room() {
                    @Override
                    public void onJoin(Player player) {
                      stay.accept(player);
                      stay.accept(player);
                    }

                    /**
                     * This update is queued behind those of the join, so it makes no call in this
                     * step.
                     */
                    @Override
                    public void onLeave(Player player) {
                      stay.accept(player);
                    }
                  };
                })
            .tickHertz(20));
    TestClient ann = login("ann");
    ann.joinOrCreate("game").leave();
    assertThat(
            asService(main -> main.store().ofPlayer(ann.player()).increment("stays", 0))
                .data(Long.class))
        .isEqualTo(3);
  }
}
