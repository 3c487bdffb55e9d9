package dev.tactus.client;

import static dev.tactus.client.ScriptedServer.json;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RoomTest extends ClientFixture {
  private Room room;

  @BeforeEach
  void begin() {
    logIn();
    room = enter("r1");
  }

  private void push(int type, int action, Object data) {
    server.say("{'type':" + type + ",'action':" + action + ",'room':'r1','data':" + data + "}");
  }

  @Test
  void aLateListenerHearsTheStateAsItIsAndAnOldStateNeverChanges() {
    push(1002, 100, "{'tick':3,'state':{'n':1}}");
    Data first = room.state();
    first.as(ObjectNode.class).removeAll();
    room.onState((state, tick) -> heard.add(tick + " " + state));
    server.loop.settle();
    push(1002, 101, "{'tick':4,'patch':[{'op':'replace','path':'/n','value':2}]}");
    assertThat(heard).containsExactly("3 {\"n\":1}", "4 {\"n\":2}");
    assertThat(first.as(JsonNode.class)).isEqualTo(json("{'n':1}"));
    assertThat(room.tick()).isEqualTo(4);
  }

  @Test
  void aRoomIsDescribedByItsJoinOrByTheLoginThatListsIt() {
    CompletableFuture<Room> joined = client.join("r2");
    server.answer(1002, 3, "{'room':'r2','kind':'duel','tick_hertz':30,'sync_every':3}");
    client.login();
    String info =
        "{'room':'playback','kind':'race','tick_hertz':20,'sync_every':1,'playback':true}";
    server.answer(1001, 2, welcome("t2", "'rooms':['playback'],'room_info':[" + info + "]"));

    assertThat(List.of(joined.join(), client.rooms().get("playback")))
        .map(one -> List.<Object>of(one.kind(), one.playback(), one.tickHertz(), one.syncEvery()))
        .containsExactly(List.of("duel", false, 30, 3), List.of("race", true, 20, 1));
  }

  @Test
  void aPlaybackIsControlledAndSaysWhereItIs() {
    assertThat(room.position()).isNull();
    push(1002, 103, "{'position':0,'length':9000,'speed':1,'paused':false}");
    room.onPosition(heard::add);
    CompletableFuture<Room.Position> moved =
        room.control(new Control().seek(ofSeconds(3)).speed(0.5).paused(true).stay(true));
    String there = "{'position':3000,'length':9000,'speed':0.5,'paused':true,'as':'p2'}";
    assertThat(server.answer(1002, 6, there))
        .isEqualTo(json("{'room':'r1','seek':3000,'speed':0.5,'paused':true,'stay':true}"));
    push(1002, 103, there);

    Room.Position expected = new Room.Position(ofSeconds(3), ofSeconds(9), 0.5, true, "p2");
    assertThat(moved).isCompletedWithValue(expected);
    assertThat(room.position()).isEqualTo(expected);
    assertThat(heard)
        .containsExactly(new Room.Position(ofSeconds(0), ofSeconds(9), 1, false, null), expected);
  }

  @Test
  void aPatchThatDoesNotFitBringsAResume() {
    push(1002, 100, "{'tick':3,'state':{'n':1}}");
    push(1002, 101, "{'tick':4,'patch':[{'op':'remove','path':'/n'},{'op':'remove','path':'/m'}]}");
    assertThat(room.state()).hasToString("{\"n\":1}");
    assertThat(errors).containsExactly("502 bad_push");
    assertThat(client.status()).isEqualTo(Status.RECONNECTING);
  }

  @Test
  void theLastUnheardPushesWaitForTheFirstListener() {
    IntStream.rangeClosed(1, 70).forEach(number -> push(1003, 5, number));
    room.onPush(5, data -> heard.add(data.as(Integer.class)));
    room.onPush(5, data -> heard.add("second"));
    server.loop.settle();
    assertThat(heard).hasSize(64).startsWith(7).endsWith(70);
  }

  @Test
  void aListenerThatThrowsOrIsCancelledTroublesNoOther() {
    room.onPush(5, data -> data.as(List.class));
    Subscription cancelled = room.onPush(5, data -> heard.add("cancelled"));
    room.onPush(5, data -> heard.add(data.as(Integer.class)));
    server.loop.settle();
    cancelled.cancel();
    push(1003, 5, 1);
    assertThat(heard).containsExactly(1);
    assertThat(client.status()).isEqualTo(Status.ONLINE);
  }

  @Test
  void leavingClosesTheRoomOnceForEarlyAndLateListeners() {
    room.leave();
    assertThat(server.answer(1002, 4, "{'room':'r1'}")).isEqualTo(json("{'room':'r1'}"));
    push(1002, 102, "{'reason':'empty'}");
    room.onClosed(how -> heard.add("late " + how.reason()));
    server.loop.settle();
    assertThat(heard).containsExactly("r1 left no data", "late left");
    assertThat(room.closed()).extracting(Room.Closed::reason).isEqualTo("left");
    assertThat(client.rooms()).isEmpty();
  }

  @Test
  void aPauseIsHeardOnceAndIsForgottenAtALogin() {
    push(1002, 104, "{'paused':true}");
    room.onPaused(heard::add);
    server.loop.settle();
    push(1002, 104, "{'paused':true}");
    assertThat(room.paused()).isTrue();

    cutAndRedial();
    server.answer(1001, 3, welcome("t2", "'rooms':['r1'],'resync':true"));
    push(1002, 104, "{'paused':true}");
    push(1002, 104, "{'paused':false}");
    assertThat(heard).containsExactly(true, false, true, false);
  }
}
