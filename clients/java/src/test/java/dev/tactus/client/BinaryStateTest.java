package dev.tactus.client;

import static dev.tactus.client.ScriptedServer.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BinaryStateTest extends ClientFixture {
  /** The first stream of the vectors: two states of room 42. */
  private static final byte[] WHOLE = HexFormat.of().parseHex("000507886864f261017808d0e0e5058908");

  private static final byte[] DELTA = HexFormat.of().parseHex("000508038ae4b300");

  private static final byte[] CUT_SHORT = {0, 5};

  private Room watch() {
    logIn();
    Room room = enter("42");
    room.onState((state, tick) -> heard.add(tick + " " + state));
    server.loop.settle();
    return room;
  }

  /** Returns how long the client has waited, to within 10 ms. */
  private Duration awaitResume() {
    long start = server.loop.nanos();
    ScriptedServer.Socket old = server.socket;
    while (server.socket.equals(old)) {
      server.loop.advance(Duration.ofMillis(10));
    }
    server.answer(1001, 3, welcome("t2", "'rooms':['42']"));
    server.pong();
    return Duration.ofNanos(server.loop.nanos() - start);
  }

  @Test
  void framesGiveARoomItsState() {
    watch();
    server.say(WHOLE);
    server.say(DELTA);
    assertThat(heard).containsExactly("100 {\"x\":1.5,\"hp\":9}", "103 {\"x\":1.25,\"hp\":9}");
  }

  @Test
  void aClientMayAskForJsonAtItsLoginAndItsResume() {
    server.client(new Options().jsonState(true)).login(Map.of("method", "guest"));
    assertThat(server.answer(1001, 2, welcome("t1", "'rooms':[]")))
        .isEqualTo(json("{'method':'guest','protocol':1}"));
    cutAndRedial();
    assertThat(server.take(1001, 3).path("data")).isEqualTo(json("{'resume':'t1','seq':0}"));
  }

  @Test
  void aChannelEndsWithItsRoomAndWithItsConnection() {
    Room room = watch();
    server.say(WHOLE);
    server.cut();
    awaitResume();
    server.say(DELTA);
    assertThat(room.tick()).isEqualTo(100);

    server.say(WHOLE);
    room.leave();
    server.answer(1002, 4, "{'room':'42'}");
    Room again = enter("42");
    server.say(DELTA);
    assertThat(again.state().isAbsent()).isTrue();
    assertThat(errors).isEmpty();
  }

  @Test
  void aBadFrameIsReportedAndAResumeMendsTheState() {
    Room room = watch();
    client.onError(error -> heard.add(error.getMessage()));
    server.say(WHOLE);
    server.say(DELTA);
    server.say(DELTA);
    assertThat(heard)
        .endsWith(
            "502 bad_push: script: it sent a bad state frame: a delta's baseline isn't its channel's version");
    assertThat(room.tick()).isEqualTo(103);
    assertThat(client.status()).isEqualTo(Status.RECONNECTING);

    awaitResume();
    server.say(WHOLE);
    assertThat(room.tick()).isEqualTo(100);
  }

  @Test
  void aFaultThatRepeatsIsTriedLessAndLessOftenUntilAMinuteIsFreeOfIt() {
    watch();
    List<Duration> waits = new ArrayList<>();
    for (int fault = 0; fault < 7; fault++) {
      server.say(CUT_SHORT);
      waits.add(awaitResume());
    }
    assertThat(waits.get(0)).isLessThanOrEqualTo(FIRST_RETRY);
    assertThat(waits.get(6)).isBetween(Duration.ofMillis(2500), Duration.ofSeconds(5));

    for (int beat = 0; beat < 4; beat++) {
      server.loop.advance(Duration.ofSeconds(20));
      server.pong();
    }
    server.say(CUT_SHORT);
    assertThat(awaitResume()).isLessThanOrEqualTo(FIRST_RETRY);
    assertThat(errors).hasSize(8).containsOnly("502 bad_push");
  }
}
