package dev.tactus.core.datagram;

import static dev.tactus.core.datagram.VirtualChannel.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A room sends 20 states a second down a simulated path. */
class SendRateTest {
  private final VirtualChannel path = new VirtualChannel(1);

  /** What the client got: the bytes a second, and how old 19 of 20 states were at most. */
  private record Played(double bytesPerSecond, long ageMillis, int refused) {}

  private Played play(int seconds, int stateBytes) {
    List<Long> ages = new ArrayList<>();
    int refusedBefore = path.dropped("slow_path");
    path.client =
        state -> ages.add((path.clock.nanos() - ByteBuffer.wrap(state).getLong(1)) / MILLISECOND);
    for (int tick = 0; tick < seconds * 20; tick++) {
      path.channel.send(
          ByteBuffer.allocate(stateBytes).put((byte) 2).putLong(path.clock.nanos()).array());
      path.advance(50);
    }
    Collections.sort(ages);
    return new Played(
        (double) ages.size() * stateBytes / seconds,
        ages.isEmpty() ? Long.MAX_VALUE : ages.get(ages.size() * 19 / 20),
        path.dropped("slow_path") - refusedBefore);
  }

  @ParameterizedTest
  @CsvSource({
    "25, 0, 30, 1000",
    "25, 0, 100, 8000",
    "75, 20, 30, 1000",
    "75, 50, 100, 3000",
    "50, 100, 30, 1000",
    "300, 10, 0, 17000"
  })
  void neitherJitterNorATenthLostSlowsIt(int oneWay, int jitter, int answer, int stateBytes) {
    path.oneWayMillis = oneWay;
    path.jitterMillis = jitter;
    path.answerMillis = answer;
    path.loss = 0.1;
    path.flowing();
    assertThat(play(120, stateBytes).refused()).isLessThan(2400 / 200);
  }

  @ParameterizedTest
  @CsvSource({
    "16000, 1000, 0, 30",
    "2000, 150, 0, 30",
    "8000, 1000, 0, 30",
    "4000, 1000, 0, 30",
    "30000, 17000, 0, 30",
    "50000, 3000, 0.1, 60",
    "8000, 1000, 0.1, 100",
    "30000, 4000, 0, 100",
    "100000, 17000, 0, 30",
    "200000, 17000, 0.02, 0"
  })
  void aSlowPathGetsLessAndNoQueue(int capacity, int stateBytes, double loss, int answer) {
    path.bytesPerSecond = capacity;
    path.loss = loss;
    path.answerMillis = answer;
    path.flowing();
    play(5, stateBytes);
    Played played = play(120, stateBytes);
    assertThat(played.bytesPerSecond()).isGreaterThan(0.55 * capacity);
    long threePackets = 3L * Math.min(stateBytes, 1100);
    assertThat(played.ageMillis()).isLessThan(300 + 1000 * (stateBytes + threePackets) / capacity);
    assertThat(path.events).containsExactly(true);
  }

  @Test
  void aPathThatDropsItsExcessStillGetsWholeStates() {
    path.bytesPerSecond = 20_000;
    path.bufferMillis = 150;
    path.flowing();
    play(5, 3000);
    assertThat(play(60, 3000).bytesPerSecond()).isGreaterThan(20_000 / 3.0);
  }

  @Test
  void heavyLossIsTakenForCongestion() {
    path.bytesPerSecond = 10_000;
    path.bufferMillis = 0;
    path.flowing();
    play(10, 1000);
    int before = path.packetsSent;
    Played played = play(60, 1000);
    assertThat(path.packetsSent - before).isLessThan(1200 * 3 / 4);
    assertThat(played.bytesPerSecond()).isGreaterThan(5000);
  }

  @Test
  void itGetsAllAgainSoonAfterThePathRecovers() {
    path.bytesPerSecond = 10_000;
    path.flowing();
    assertThat(play(20, 4000).refused()).isGreaterThan(300);
    path.bytesPerSecond = 1e7;
    play(15, 4000);
    assertThat(play(10, 4000).refused()).isZero();
  }

  @Test
  void aLongerRouteIsNoQueue() {
    path.flowing();
    play(10, 2000);
    path.oneWayMillis = 150;
    assertThat(play(5, 2000).refused()).isLessThan(30);
    assertThat(play(30, 2000).refused()).isZero();
  }

  @Test
  void aQueueThatADownloadMakesDoesNotStarveIt() {
    path.flowing();
    path.clock.repeat(
        Duration.ofMillis(10),
        () -> path.oneWayMillis = 25 + path.clock.nanos() / MILLISECOND % 5000 / 40);
    assertThat(play(120, 500).refused()).isLessThan(2400 / 10);
  }

  @Test
  void aNewRouteStartsWithNoLimit() {
    path.bytesPerSecond = 10_000;
    path.flowing();
    play(10, 4000);
    path.advance(2000);
    path.bytesPerSecond = 1e7;
    path.channel.onNewRoute();
    assertThat(play(5, 4000).refused()).isZero();
  }

  @Test
  void noLossSlowsASmallGame() {
    path.flowing();
    path.loss = 0.4;
    assertThat(play(120, 100).refused()).isZero();
  }

  @Test
  void aClientThatLiesGetsNoMoreThanTheRoomMakes() {
    path.flowing();
    int before = path.packetsSent;
    path.changeHead =
        packet -> ByteBuffer.wrap(packet).putShort(4, (short) 30_000).put(6, (byte) 254);
    play(30, 1000);
    assertThat(path.packetsSent - before).isEqualTo(600);
  }
}
