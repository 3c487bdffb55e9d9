package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.room.RoomClosed;
import dev.tactus.api.room.RoomType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlaybackTest extends RecordFixture {
  private static final int CONTROL = 6;
  private static final int POSITION = 103;
  private static final int WHISPER = 8;

  record Position(long position, long length, double speed, boolean paused, Player as) {}

  private TestClient ann;

  /** Ann adds 1 at each whole second, and finishes half a second after the last. */
  private String play(RoomType kind, int seconds) {
    start(kind);
    ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    for (int i = 0; i < seconds; i++) {
      node.advance(seconds(1));
      room.send(ADD, 1);
    }
    node.advance(Duration.ofMillis(500));
    room.request(FINISH, null);
    node.settle();
    return room.id();
  }

  private Reply offer(String match, TestClient viewer, Player as) {
    return asService(main -> main.rooms().playback(match, viewer.player(), as));
  }

  private TestRoom watch(String match, TestClient viewer, Player as) {
    return viewer.join(offer(match, viewer, as).data(String.class));
  }

  private Reply control(TestRoom playback, Map<String, ?> changes) {
    Map<String, Object> data = new HashMap<>(changes);
    data.put("room", playback.id());
    Reply reply = ann.request(ROOMS, CONTROL, data);
    node.settle();
    return reply;
  }

  private long sumAfter(long millis, TestRoom playback) {
    node.advance(Duration.ofMillis(millis));
    return playback.state(Total.class).sum();
  }

  private Position lastPosition() {
    List<Position> told = ann.pushes(ROOMS, POSITION, Position.class);
    return told.get(told.size() - 1);
  }

  @Test
  void aMatchPlaysInItsOwnTimeAndEndsWithItsOutcome() {
    String match = play(counter(), 200);
    TestRoom playback = watch(match, ann, ann.player());

    assertThat(lastPosition()).isEqualTo(new Position(0, 200_500, 1, false, ann.player()));
    assertThat(sumAfter(999, playback)).isZero();
    for (int sum = 1; sum <= 200; sum++) {
      assertThat(sumAfter(sum == 1 ? 1 : 1000, playback)).isEqualTo(sum);
    }
    assertThat(playback.closedReason()).isEmpty();
    node.advance(Duration.ofMillis(500));
    assertThat(playback.closedReason()).contains("finished");
    assertThat(playback.outcome(Total.class)).isEqualTo(ann.room(match).outcome(Total.class));
    assertThat(node.metric("playbacks")).isZero();
  }

  @Test
  void aViewerChangesSpeedPausesAndSeeksBothWays() {
    TestRoom playback = watch(play(counter().maxSpectators(1), 3000), ann, null);

    control(playback, Map.of("speed", 10));
    assertThat(sumAfter(2000, playback)).isEqualTo(20);
    assertThat(control(playback, Map.of("paused", true)).data(Position.class))
        .isEqualTo(new Position(20_000, 3_000_500, 10, true, null));
    assertThat(sumAfter(5000, playback)).isEqualTo(20);
    for (long second : new long[] {2900, 7, 7, 8, 2500, 0, 3000, 40}) {
      control(playback, Map.of("seek", second * 1000));
      assertThat(sumAfter(0, playback)).isEqualTo(second);
    }
    control(playback, Map.of("paused", false, "speed", 0.5));
    assertThat(sumAfter(4000, playback)).isEqualTo(42);
  }

  @Test
  void ofSeeksInQuickSuccessionTheLastCounts() {
    TestRoom playback = watch(play(counter(), 3000), ann, null);
    for (int second : new int[] {2999, 3, 2600, 12}) {
      ann.send(ROOMS, CONTROL, Map.of("room", playback.id(), "seek", second * 1000));
    }
    assertThat(sumAfter(1000, playback)).isEqualTo(13);
  }

  @Test
  void aSeekRunsOnlyTheTicksAfterASnapshot() {
    int[] ticks = {0};
    onTick = () -> ticks[0]++;
    TestRoom playback = watch(play(counter(seconds(5)).tickHertz(10), 600), ann, ann.player());
    control(playback, Map.of("paused", true));

    for (long second : new long[] {590, 200}) {
      ticks[0] = 0;
      control(playback, Map.of("seek", second * 1000 + 500));
      assertThat(sumAfter(0, playback)).isEqualTo(second);
      assertThat(ticks[0]).as("those since a snapshot, and the read-ahead").isLessThan(800);
    }
  }

  @Test
  void aPlaybackThatStaysPausesAtItsEndAndPlaysAgain() {
    TestRoom playback = watch(play(counter().maxSpectators(1), 3), ann, null);
    control(playback, Map.of("stay", true));

    assertThat(sumAfter(9000, playback)).isEqualTo(3);
    assertThat(lastPosition()).isEqualTo(new Position(3500, 3500, 1, true, null));
    control(playback, Map.of("paused", false));
    assertThat(sumAfter(1000, playback)).isEqualTo(1);
    assertThat(playback.closedReason()).isEmpty();
  }

  @Test
  void eachViewpointSeesOnlyWhatItWasSent() {
    start(
        kind(room -> {
              room.state(() -> "the table");
              room.stateFor(player -> "the hand of " + player.id());
              room.on(
                  WHISPER,
                  String.class,
                  (player, word) -> {
                    room.send(player, WHISPER, "own " + word);
                    room.broadcast(WHISPER, "other " + word, player);
                  });
              room.on(FINISH, Void.class, (player, none) -> room.finish());
            })
            .maxSpectators(1));
    ann = login("ann");
    TestClient bob = login("bob");
    TestRoom anns = ann.joinOrCreate("game");
    anns.request(WHISPER, "early");
    node.advance(seconds(1));
    TestRoom bobs = bob.join(anns.id());
    bobs.request(WHISPER, "middle");
    node.advance(seconds(1));
    bobs.leave();
    anns.request(WHISPER, "late");
    anns.request(FINISH, null);
    TestClient eve = login("eve");

    TestRoom asAnn = watch(anns.id(), ann, ann.player());
    TestRoom asBob = watch(anns.id(), bob, bob.player());
    TestRoom asSpectator = watch(anns.id(), eve, null);
    node.advance(seconds(3));

    assertThat(asAnn.pushes(WHISPER, String.class))
        .containsExactly("own early", "other middle", "own late");
    assertThat(asBob.pushes(WHISPER, String.class)).containsExactly("own middle");
    assertThat(asSpectator.pushes(WHISPER, String.class))
        .containsExactly("other early", "other middle", "other late");
    assertThat(asAnn.state(String.class)).isEqualTo("the hand of " + ann.player().id());
    assertThat(asBob.state(String.class)).isEqualTo("the hand of " + bob.player().id());
    assertThat(asSpectator.state(String.class)).isEqualTo("the table");
    assertThat(ann.pushes(ROOMS, 100, JsonNode.class).toString()).doesNotContain("the table");
  }

  @Test
  void aPlaybackRepeatsNoCallAndNoReport() {
    start(counter());
    ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    room.request(PAY, 5);
    node.advance(seconds(1));
    room.request(FINISH, null);

    TestRoom playback = watch(room.id(), ann, null);
    node.advance(seconds(2));

    assertThat(playback.outcome(Total.class).paid()).isEqualTo(5);
    assertThat(bank()).isEqualTo(5);
    assertThat(reasons()).containsExactly("finished");
    assertThat(recordNames()).hasSize(1);
  }

  @Test
  void aJoinTellsAPlaybackFromALiveMatchOfItsKind() {
    String playback =
        offer(play(counter().tickHertz(30).syncEvery(3), 1), ann, ann.player()).data(String.class);
    JsonNode live = ann.request(ROOMS, CREATE, Map.of("kind", "game"), JsonNode.class);
    String rate = "\"kind\":\"game\",\"tick_hertz\":30,\"sync_every\":3";

    assertThat(live).hasToString("{\"room\":%s,%s}".formatted(live.path("room"), rate));
    assertThat(tryJoin(ann, playback).data(JsonNode.class))
        .hasToString("{\"room\":\"%s\",%s,\"playback\":true}".formatted(playback, rate));
  }

  @Test
  void onlyItsViewerGetsInAndNobodyPlays() {
    TestRoom playback = watch(play(counter(), 3), ann, ann.player());
    TestClient eve = login("eve");

    assertThat(refusal(tryJoin(eve, playback.id()))).isEqualTo("404 no_room");
    assertThat(refusal(tryJoin(eve, "playback"))).isEqualTo("404 no_room");
    assertThat(refusal(eve.request(ROOMS, CONTROL, Map.of("room", playback.id(), "seek", 0))))
        .isEqualTo("404 no_room");
    assertThat(refusal(playback.request(ADD, 1))).isEqualTo("403 no_seat");
    assertThat(refusal(control(playback, Map.of("speed", 0)))).isEqualTo("400 bad_data");
    assertThat(refusal(control(playback, Map.of("seek", -1)))).isEqualTo("400 bad_data");
    assertThat(refusal(ann.request(ROOMS, CONTROL, null))).isEqualTo("400 bad_data");
  }

  @Test
  void anOfferSaysWhyItFails() {
    String match = play(counter(), 1);
    String running = ann.joinOrCreate("game").id();

    assertThat(refusal(offer(running, ann, null))).isEqualTo("409 not_finished");
    assertThat(refusal(offer("0" + running, ann, null))).isEqualTo("409 not_finished");
    assertThat(refusal(offer("12345", ann, null))).isEqualTo("404 no_record");
    assertThat(refusal(offer("../x", ann, null))).isEqualTo("404 no_record");
    TestClient eve = login("eve");
    assertThat(refusal(offer(match, eve, eve.player()))).isEqualTo("403 no_seat");
    assertThat(ann.room(running).request(ADD, 2, Total.class).sum()).isEqualTo(2);
  }

  @Test
  void aMatchCanBeOfferedWhileItsCloseIsReported() {
    List<String> offered = new ArrayList<>();
    serviceSetUp =
        main ->
            main.on(
                RoomClosed.METHOD,
                RoomClosed.class,
                call ->
                    call.replyWith(
                        main.rooms()
                            .playback(call.data().room(), ann.player(), null)
                            .thenAccept(offered::add)));
    play(counter(), 2);

    TestRoom playback = ann.join(offered.get(0));
    node.advance(seconds(3));
    assertThat(playback.outcome(Total.class).sum()).isEqualTo(2);
  }

  @Test
  void playbacksAreBoundedAndEndWhenNobodyWatches() {
    builder.set("limits.playbacks", "1");
    String match = play(counter().maxSpectators(1), 500);
    TestClient bob = login("bob");

    TestRoom first = watch(match, ann, null);
    assertThat(refusal(offer(match, bob, null))).isEqualTo("503 overloaded");
    TestRoom second = watch(match, ann, null);
    assertThat(first.closedReason()).contains("replaced");
    assertThat(second.leave().code()).isEqualTo(200);

    String neverJoined = offer(match, bob, null).data(String.class);
    node.advance(seconds(31));
    assertThat(refusal(tryJoin(bob, neverJoined))).isEqualTo("404 no_room");

    watch(match, bob, null);
    bob.close();
    assertThat(node.metric("playbacks")).isEqualTo(1);
    node.advance(seconds(61));
    assertThat(node.metric("playbacks")).isZero();
  }

  @Test
  void aViewerWhoComesBackGetsTheStateAndThePosition() {
    TestRoom playback = watch(play(counter(), 9), ann, null);
    control(playback, Map.of("paused", true, "seek", 4000));

    ann = login("ann");

    assertThat(ann.roomsAtLogin()).containsExactly(playback.id());
    assertThat(ann.room(playback.id()).state(Total.class).sum()).isEqualTo(4);
    assertThat(lastPosition().position()).isEqualTo(4000);
  }

  @Test
  void aRolledRecordPlaysFromItsSnapshot() {
    builder.set("records.max_match_bytes", "4096");
    TestRoom playback = watch(play(counter(seconds(50)), 200), ann, ann.player());

    long length = lastPosition().length();
    assertThat(length).isLessThan(100_000);
    assertThat(sumAfter(0, playback)).isEqualTo(200 - length / 1000);
    assertThat(sumAfter(length, playback)).isEqualTo(200);
  }

  @Test
  void aReplayThatDiffersIsClosed() {
    start(counter());
    ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    room.request(PEEK, null);
    room.request(FINISH, null);
    outside++;

    assertThat(watch(room.id(), ann, null).closedReason()).contains("replay_differs");
  }
}
