package dev.tactus.bench.lossy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.bench.load.Seats;
import dev.tactus.bench.load.WebSocketLine;
import dev.tactus.bench.plugin.Ships;
import dev.tactus.client.ClientChannel;
import dev.tactus.client.StateDecoder;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One player of {@link Ships}, who decodes every state and can steer at each tick. */
final class ShipPlayer implements Seats.Player, ClientChannel.Owner {
  static final Duration TICK = Duration.ofSeconds(1).dividedBy(Ships.HERTZ);

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int SESSION = 1001;
  private static final int TICKET = 6;
  private static final int IN_ROOM = 1003;

  final Transport transport;

  private final String node;
  private final WebSocketLine line;
  private final EventLoop loop;
  private final SplittableRandom random;
  private final StateDecoder decoder = new StateDecoder();
  private final PendingInputs inputs = new PendingInputs();
  private final GapMeter gaps = new GapMeter(TICK.multipliedBy(3), System.nanoTime());
  private final long joinedAt = System.nanoTime();
  private @Nullable DatagramPath path;
  private @Nullable ClientChannel channel;
  private StateDecoder.@Nullable Update latest;
  private long states;
  private long statesOnConnection;
  private long steerAt;
  private boolean hasCheckedState;

  /** Blocks until it has connected. Players with the same number steer alike. */
  ShipPlayer(Transport transport, int number, EventLoop loop) throws IOException {
    this.transport = transport;
    this.loop = loop;
    node = LossyNetwork.remoteAddress(transport.host());
    line =
        WebSocketLine.joining(new InetSocketAddress(node, Transport.WEB_PORT), Ships.KIND, number);
    random = new SplittableRandom(number);
    steerAt = joinedAt + random.nextLong(TICK.toNanos());
  }

  @Override
  public WebSocketLine line() {
    return line;
  }

  @Override
  public boolean isSeated() {
    return latest != null;
  }

  void openDatagrams() throws IOException {
    line.request(SESSION, TICKET, "{\"transport\":\"" + transport.id() + "\"}");
  }

  boolean hasHadDatagrams() {
    return states > statesOnConnection;
  }

  /** Stops the room's world. The reply has its view, which the player's state must then equal. */
  void checkState() throws IOException {
    line.send("{\"type\":%d,\"action\":%d,\"index\":1}".formatted(IN_ROOM, Ships.STOP));
  }

  boolean hasCheckedState() {
    return hasCheckedState;
  }

  @Override
  public void onMessage(String message, long nanos) throws IOException {
    byte[] bytes = message.getBytes(ISO_8859_1);
    if (StateDecoder.isStateFrame(bytes)) {
      statesOnConnection += take(bytes) ? 1 : 0;
      return;
    }
    JsonNode reply = JSON.readTree(bytes);
    JsonNode data = reply.path("data");
    int type = reply.path("type").asInt();
    if (reply.path("code").asInt() != 200) {
      throw new IOException("a player on " + transport + " got " + reply);
    } else if (type == SESSION && reply.path("action").asInt() == TICKET) {
      connect(data);
    } else if (type == IN_ROOM) {
      hasCheckedState = true;
      if (!data.equals(requireNonNull(latest).state())) {
        throw new IOException("a player on " + transport + " has " + latest + " for " + data);
      }
    }
  }

  private void connect(JsonNode ticket) {
    InetSocketAddress server = new InetSocketAddress(node, ticket.required("port").asInt());
    path = transport == Transport.UDP ? new UdpPath(ticket) : new WebTransportPath(ticket);
    channel = new ClientChannel(new NettyLoop(loop), path, this, path::onSilence);
    path.connect(loop, server, channel);
  }

  @Override
  public void onState(byte[] message) {
    take(message);
  }

  @Override
  public void onTransientPush(byte[] envelope) {
    throw new IllegalStateException("the ships have no pushes");
  }

  @Override
  public List<byte[]> takeAcknowledgements() {
    return decoder.takeAcknowledgements();
  }

  @Override
  public boolean isInTickingRoom() {
    return true;
  }

  /** Returns whether the state was new. */
  private boolean take(byte[] message) {
    StateDecoder.Update update = decoder.read(message);
    if (update == null || (latest != null && update.tick() <= latest.tick())) {
      return false;
    }
    latest = update;
    states++;
    gaps.onState(System.nanoTime());
    inputs.onProgress(update.input());
    return true;
  }

  /** Steers if that is due. Throws if the player's datagrams have failed. */
  void act(long now, boolean isSteering) throws IOException {
    for (; now >= steerAt; steerAt += TICK.toNanos()) {
      if (isSteering) {
        steer();
      }
    }
    if (path != null) {
      path.check(transport);
    }
  }

  private void steer() throws IOException {
    StateDecoder.Update seen = requireNonNull(latest);
    inputs.add(seen.tick(), "{\"turn\":" + random.nextInt(-1, 2) + "}");
    if (channel == null) {
      line.send(WebSocketLine.BINARY, inputs.newest(seen.room()));
    } else {
      channel.send(inputs.all(seen.room()));
    }
  }

  Counts counts(long now) {
    return new Counts(
        now - joinedAt, gaps.nanosInGaps(now), states, statesOnConnection, inputs.applied());
  }
}
