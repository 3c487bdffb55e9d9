package dev.tactus.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/**
 * A real Room, and a model of the network and of the server's side of it. The room has the player's
 * ship, which inputs move, and another that moves by 1 at each tick. Times are in milliseconds.
 */
final class RoomModel implements InputLink {
  record Ship(double x, double y) {
    Ship moved(Steer steer) {
      return new Ship(x + steer.x(), y);
    }
  }

  /** {@code note} is for the test. */
  record Steer(double x, double note) {}

  record World(Ship me, Ship other) {}

  record Input(Data data, double seen) {
    double note() {
      return data.as(Steer.class).note();
    }
  }

  record Message(int type, boolean inPacket, long first, int count, int bytes) {}

  private static final int UP = 0;
  private static final int DOWN = 1;

  final VirtualLoop loop = new VirtualLoop();
  final Room room;
  final List<Input> applied = new ArrayList<>();
  final Deque<Input> waiting = new ArrayDeque<>();
  final List<Message> sent = new ArrayList<>();

  // One way. Jitter over a tick's time reorders packets.
  int latency = 60;
  int jitter = 30;
  int lossPercent = 10;
  boolean hasDatagrams = true;
  boolean isOnline = true;
  boolean isRunning = true;
  boolean isIdle;
  Codec codec = Codec.JSON;
  double period;
  long tick;
  Ship ship = new Ship(0, 0);

  private final Random random;
  private final double[] lastArrivals = new double[2];
  private int otherX;
  private int shownInput;
  private long newestTick = -1;
  private double stalledUntil;

  RoomModel(int seed) {
    this(seed, 20, 1, false);
  }

  RoomModel(int seed, int hertz, int syncEvery, boolean playback) {
    random = new Random(seed);
    period = 1000.0 / hertz;
    room = new Room(new RoomInfo("42", "game", hertz, syncEvery, playback), loop, null, null, this);
    loop.afterMillis(random.nextInt(50), this::beat);
  }

  /** A network with no jitter and no loss. */
  RoomModel perfect() {
    jitter = 0;
    lossPercent = 0;
    return this;
  }

  void run(int millis) {
    loop.advance(Duration.ofMillis(millis));
  }

  /** Draws a frame each 10 ms, and returns what it read at each. */
  List<Double> run(int millis, DoubleSupplier read) {
    List<Double> frames = new ArrayList<>();
    for (int frame = 0; frame < millis / 10; frame++) {
      run(10);
      frames.add(read.getAsDouble());
    }
    return frames;
  }

  /** How much what it reads changes at each frame. */
  List<Double> steps(int millis, DoubleSupplier read) {
    double first = read.getAsDouble();
    List<Double> frames = run(millis, read);
    return IntStream.range(0, frames.size())
        .mapToObj(i -> frames.get(i) - (i == 0 ? first : frames.get(i - 1)))
        .toList();
  }

  /** Packets are lost for this long, and the connection holds everything. */
  void stall(int millis) {
    stalledUntil = loop.millis() + millis;
  }

  void pause(boolean isPaused) {
    isRunning = !isPaused;
    room.setPaused(isPaused);
  }

  /** As after a move, a resume or a seek. The inputs that were waiting are gone. */
  void sendWhole() {
    waiting.clear();
    sendState(true);
  }

  private void beat() {
    loop.afterMillis(period, this::beat);
    if (!isRunning) {
      return;
    }
    tick++;
    Input next = waiting.poll();
    if (next != null) {
      applied.add(next);
      if (ship != null && codec == Codec.JSON) {
        ship = ship.moved(next.data().as(Steer.class));
      }
    }
    otherX += isIdle ? 0 : 1;
    if (tick % room.syncEvery() == 0 && (!isIdle || applied.size() > shownInput)) {
      sendState(tick == room.syncEvery());
    }
  }

  private void sendState(boolean isWhole) {
    shownInput = applied.size();
    Data state = Data.of(new World(ship, new Ship(otherX, 0)));
    StateDecoder.Update update =
        new StateDecoder.Update(
            "42",
            tick,
            state.asTree(),
            isWhole,
            hasDatagrams && !isWhole,
            shownInput,
            waiting.size());
    carry(
        DOWN,
        hasDatagrams && !isWhole,
        () -> {
          if (isWhole || update.tick() > newestTick) {
            newestTick = update.tick();
            room.show(update);
          }
        });
  }

  @Override
  public Codec codec() {
    return codec;
  }

  @Override
  public boolean isOnline() {
    return isOnline;
  }

  @Override
  public Duration roundTrip() {
    return Duration.ofMillis(2L * latency + jitter);
  }

  @Override
  public int packetCapacity() {
    return hasDatagrams ? 1090 : 0;
  }

  @Override
  public boolean send(byte[] message, boolean inPacket) {
    if (inPacket && message.length > packetCapacity()) {
      return false;
    }
    try {
      receive(message, inPacket);
      return true;
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  private void receive(byte[] message, boolean inPacket) throws IOException {
    CodedInputStream fields = CodedInputStream.newInstance(message);
    int type = fields.readRawByte();
    assertThat(new String(fields.readByteArray(), UTF_8)).isEqualTo("42");
    long first = fields.readInt64();
    List<Input> inputs = new ArrayList<>();
    while (!fields.isAtEnd()) {
      double seen = fields.readInt64() / 256.0;
      byte[] bytes = fields.readByteArray();
      inputs.add(new Input(type == 5 ? Data.protobuf(bytes) : Data.json(bytes), seen));
    }
    sent.add(new Message(type, inPacket, first, inputs.size(), message.length));
    carry(
        UP,
        inPacket,
        () -> {
          long known = applied.size() + waiting.size() + 1 - first;
          if (known >= 0 && isRunning) {
            inputs.stream().skip(known).limit(128L - waiting.size()).forEach(waiting::add);
          }
        });
  }

  /** A connection sends what was lost again, and all else waits behind it. */
  private void carry(int way, boolean isPacket, Runnable deliver) {
    double now = loop.millis();
    boolean isLost = random.nextInt(100) < lossPercent;
    double at = Math.max(now, stalledUntil) + latency + random.nextInt(jitter + 1);
    if (!isPacket) {
      at = Math.max(lastArrivals[way] + 0.001, at + (isLost ? 200 : 0));
      lastArrivals[way] = at;
    } else if (isLost || now < stalledUntil) {
      return;
    }
    loop.afterMillis(
        at - now,
        () -> {
          if (isOnline) {
            deliver.run();
          }
        });
  }
}
