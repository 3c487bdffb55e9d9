package dev.tactus.testkit;

import static dev.tactus.testkit.RawClient.PING;
import static dev.tactus.testkit.RawClient.SESSION;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RoundTripTest extends RoomFixture {
  private Duration known = Duration.ZERO;
  private TestClient ann;

  @BeforeEach
  void sitInARoom() {
    start(kind(room -> onTick = () -> known = room.roundTrip(ann.player())).tickHertz(20));
    ann = login("ann");
    ann.joinOrCreate("game");
  }

  @Test
  void aRoomLearnsOfEchoesThatDifferNotably() {
    assertThat(echoAfter(80, ping())).hasMillis(80);
    assertThat(echoAfter(84, ping())).hasMillis(80);
    assertThat(echoAfter(30, ping())).hasMillis(30);
  }

  @Test
  void onlyTheLastReplysTimeCounts() {
    long stale = ping();
    node.advance(ms(10));
    ping();

    assertThat(echoAfter(80, stale)).isZero();
  }

  private long ping() {
    return ann.request(SESSION, PING, null, JsonNode.class).path("time").asLong();
  }

  private Duration echoAfter(int millis, long time) {
    node.advance(ms(millis));
    ann.request(SESSION, PING, Map.of("echo", time));
    node.advance(ms(100));
    return known;
  }
}
