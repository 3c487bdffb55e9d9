package dev.tactus.system;

import static dev.tactus.system.RaceFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.client.Client;
import dev.tactus.client.Data;
import dev.tactus.client.Join;
import dev.tactus.client.Options;
import dev.tactus.client.Room;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A Java client that plays {@code Counting.java}: an input for each state, and each one checked.
 */
final class CountingPlayer implements AutoCloseable {
  private record Board(long tick, int inputs, int outOfOrder, List<Integer> noise) {}

  final Client client;
  final Room room;

  /** The ticks of the transient pushes that have come. */
  final List<Long> pushes = new CopyOnWriteArrayList<>();

  private final int width;
  private final List<String> faults = new CopyOnWriteArrayList<>();
  private final AtomicInteger statesOnUdp = new AtomicInteger();
  private final AtomicInteger sent = new AtomicInteger();
  private volatile int inputsWanted;
  private long lastTick = -1;

  /** Makes a room whose state has {@code width} numbers that change at each tick. */
  CountingPlayer(String address, Options options, int width) {
    this.width = width;
    options.requestTimeout(TactusCommand.PATIENCE).silenceTimeout(TactusCommand.PATIENCE);
    client = new Client(address, options);
    client.onError(error -> faults.add(error.getMessage()));
    client.login().join();
    client.onStatus(status -> faults.add("the client is " + status));
    room = client.create("counting", new Join().options(width)).join();
    room.onPush(1, tick -> pushes.add(tick.as(Long.class)));
    room.onState(this::onState);
  }

  static void install(Path dropIn) throws IOException {
    PluginJars.plugin("counting").resource("Counting.java").writeTo(dropIn);
  }

  private void onState(Data state, long tick) {
    Board board = state.as(Board.class);
    List<Integer> noise = new Random(board.tick()).ints(width, 0, 1 << 20).boxed().toList();
    if (board.tick() != tick || !board.noise().equals(noise)) {
      faults.add("the state of tick " + tick + " is wrong");
    }
    if (tick < lastTick) {
      faults.add("tick " + tick + " follows tick " + lastTick);
    }
    lastTick = tick;
    if (client.transport().equals("udp")) {
      statesOnUdp.incrementAndGet();
    }
    if (sent.get() < inputsWanted && room.sendInput(sent.get() + 1)) {
      sent.incrementAndGet();
    }
  }

  /** Sends inputs from now on, until {@link #finish}. */
  void keepPlaying() {
    inputsWanted = Integer.MAX_VALUE;
  }

  /** Waits until so many more inputs have been applied. */
  void awaitInputs(int count) {
    int goal = board().inputs() + count;
    eventually(
        () ->
            assertThat(board().inputs())
                .as("inputs, with %s", faults)
                .isGreaterThanOrEqualTo(goal));
  }

  /** Waits until so many more states have come while datagrams flow. */
  void awaitStatesOnUdp(int count) {
    statesOnUdp.set(0);
    eventually(
        () ->
            assertThat(statesOnUdp)
                .as("states, with %s", faults)
                .hasValueGreaterThanOrEqualTo(count));
  }

  void awaitTransport(String transport) {
    eventually(() -> assertThat(client.transport()).isEqualTo(transport));
  }

  /** Checks that each input was applied once and in order, and that all went well on the way. */
  void finish() {
    inputsWanted = 0;
    eventually(() -> assertThat(board().inputs()).isPositive().isEqualTo(sent.get()));
    assertThat(board().outOfOrder()).isZero();
    assertThat(faults).isEmpty();
  }

  private Board board() {
    eventually(() -> assertThat(room.state().isAbsent()).isFalse());
    return room.state().as(Board.class);
  }

  @Override
  public void close() {
    client.close();
  }
}
