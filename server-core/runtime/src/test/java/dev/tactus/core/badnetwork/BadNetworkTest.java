package dev.tactus.core.badnetwork;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tactus.core.net.Link;
import dev.tactus.core.service.Simulation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BadNetworkTest {
  private final Simulation clock = new Simulation();
  private final BadNetwork network =
      new BadNetwork(new NetworkConditions(ofMillis(150), ZERO, 0), clock, new Random(1));
  private final End client = new End();
  private final End server = new End();
  private Link toClient;
  private final Link.Handler toServer =
      network.connect(
          client,
          link -> {
            toClient = link;
            return server;
          });

  /** Either end of a connection. It notes what comes, and when. */
  private final class End implements Link, Link.Handler {
    final List<Object> heard = new ArrayList<>();
    final List<Long> times = new ArrayList<>();

    private void hear(Object what) {
      heard.add(what);
      times.add(clock.nanos() / 1_000_000);
    }

    @Override
    public void send(byte[] frame) {
      hear(ByteBuffer.wrap(frame).getInt());
    }

    @Override
    public void onFrame(byte[] frame) {
      send(frame);
    }

    @Override
    public void close() {
      hear("closed");
    }

    @Override
    public void onClosed() {
      close();
    }

    @Override
    public void onEndOfInput() {
      hear("end");
    }

    @Override
    public void execute(Runnable task) {
      clock.execute(task);
    }

    @Override
    public int maxFrameBytes() {
      return Integer.MAX_VALUE;
    }

    @Override
    public boolean isCongested() {
      return false;
    }

    @Override
    public void setReading(boolean reading) {}

    @Override
    public long heldBytes() {
      return 0;
    }
  }

  private static byte[] frame(int number) {
    return ByteBuffer.allocate(4).putInt(number).array();
  }

  @Test
  void eachWayTakesHalfOfTheLatencyAndACloseComesLast() {
    toServer.onFrame(frame(1));
    toServer.onEndOfInput();
    toServer.onClosed();
    toClient.send(frame(2));
    toClient.close();
    clock.advance(ofSeconds(1));
    assertThat(server.heard).containsExactly(1, "end", "closed");
    assertThat(client.heard).containsExactly(2, "closed");
    assertThat(server.times).containsOnly(75L);
    assertThat(client.times).containsOnly(75L);
    assertThat(toServer.heldBytes()).isZero();
  }

  @Test
  void aConnectionLosesNothingAndStallsInstead() {
    network.change(new NetworkConditions(ofMillis(150), ofMillis(20), 0.1));
    for (int number = 0; number < 1000; number++) {
      toClient.send(frame(number));
      clock.advance(ofMillis(30));
    }
    network.change(NetworkConditions.PERFECT);
    toClient.send(frame(1000));
    clock.advance(ofSeconds(5));
    assertThat(client.heard).isEqualTo(IntStream.rangeClosed(0, 1000).boxed().toList());
    List<Long> delays =
        IntStream.range(0, 1000).mapToObj(i -> client.times.get(i) - 30L * i).toList();
    assertThat(delays).allMatch(delay -> delay >= 65);
    assertThat(delays).filteredOn(delay -> delay <= 85).hasSizeBetween(300, 700);
    assertThat(delays).filteredOn(delay -> delay >= 265).hasSizeBetween(70, 200);
  }

  @Test
  void packetsAreLostAndReordered() {
    network.change(new NetworkConditions(ofMillis(150), ofMillis(40), 0.1));
    List<Integer> arrived = new ArrayList<>();
    for (int number = 0; number < 1000; number++) {
      int sent = number;
      network.carryPacket(
          () -> {
            assertThat(clock.nanos() / 1_000_000 - 10L * sent).isBetween(55L, 95L);
            arrived.add(sent);
          });
      clock.advance(ofMillis(10));
    }
    clock.advance(ofSeconds(1));
    assertThat(arrived).hasSizeBetween(870, 930).isNotEqualTo(arrived.stream().sorted().toList());
  }

  @Test
  void packetsPastTheLimitAreLost() {
    int[] arrived = {0};
    for (int round = 1; round <= 2; round++) {
      for (int i = 0; i < BadNetwork.MAX_PACKETS + 10; i++) {
        network.carryPacket(() -> arrived[0]++);
      }
      clock.advance(ofSeconds(1));
      assertThat(arrived[0]).isEqualTo(round * BadNetwork.MAX_PACKETS);
    }
  }

  @Test
  void aConnectionThatHoldsTooMuchIsCongestedAndThenClosed() {
    byte[] large = new byte[DelayedLink.CONGESTED_BYTES];
    assertThat(toClient.isCongested()).isFalse();
    toClient.send(large);
    assertThat(toClient.isCongested()).isTrue();
    for (int i = 0; i < 100; i++) {
      toServer.onFrame(large);
    }
    assertThat(client.heard).containsExactly("closed");
    assertThat(toServer.heldBytes()).isBetween(9L << 20, 10L << 20);
  }

  @Test
  void conditionsOutOfRangeAreRefusedByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new NetworkConditions(ofSeconds(6), ZERO, 0))
        .withMessage("latency must be from 0 to 5 s, not 6000 ms");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new NetworkConditions(ZERO, ofMillis(-1), 0))
        .withMessage("jitter must be from 0 to 5 s, not -1 ms");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new NetworkConditions(ZERO, ZERO, 10))
        .withMessage("loss must be from 0% to 90%, not 1000%");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new NetworkConditions(ZERO, ZERO, Double.NaN))
        .withMessage("loss must be from 0% to 90%, not NaN");
  }
}
