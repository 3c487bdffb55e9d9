package dev.tactus.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.bench.load.WebSocketLine;
import dev.tactus.bench.load.Wire;
import dev.tactus.bench.plugin.Echo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * A bad client, which never logs in. It sends its opening bytes, and then repeats a few more until
 * the node disconnects it.
 */
final class BadClient {
  private static final int DRIP_MILLIS = 200;

  /**
   * A disconnect before this was caused by a mistake in the client's bytes, and not by its
   * slowness.
   */
  private static final Duration SOONEST_CUT = Duration.ofSeconds(3);

  /** Twice {@code limits.idle_timeout}. */
  private static final Duration LATEST_CUT = Duration.ofMinutes(2);

  private static final byte[] NOTHING = {};
  private static final byte[] ONE_BYTE = {'a'};
  private static final int BODY_BYTES = 60_000;

  private interface Dialer {
    SocketChannel dial() throws IOException;
  }

  private final String habit;
  private final Dialer dialer;
  private final byte[] opening;
  private final byte[] drip;
  private final boolean reads;
  private long cuts;

  private BadClient(String habit, Dialer dialer, byte[] opening, byte[] drip, boolean reads) {
    this.habit = habit;
    this.dialer = dialer;
    this.opening = opening;
    this.drip = drip;
    this.reads = reads;
  }

  static List<BadClient> all(int tcp, int web) {
    String echo =
        "{\"type\":%d,\"action\":%d,\"index\":1,\"data\":{\"text\":\"%s\"}}"
            .formatted(Echo.TYPE, Echo.ACTION, "a".repeat(BODY_BYTES));
    byte[] packed = Wire.frame(echo);
    byte[] masked = WebSocketLine.frame(echo);
    Dialer pack = () -> SocketChannel.open(Wire.loopback(tcp));
    Dialer http = () -> SocketChannel.open(Wire.loopback(web));
    Dialer webSocket = () -> WebSocketLine.upgraded(web);
    byte[] begunRequest = "GET / HTTP/1.1\r\nCookie: ".getBytes(UTF_8);
    return List.of(
        new BadClient("is silent on TCP", pack, NOTHING, NOTHING, true),
        new BadClient("is silent on HTTP", http, NOTHING, NOTHING, true),
        new BadClient("is silent on a WebSocket", webSocket, NOTHING, NOTHING, true),
        new BadClient("trickles a frame", pack, Arrays.copyOf(packed, 16), ONE_BYTE, true),
        new BadClient("trickles an HTTP header", http, begunRequest, ONE_BYTE, true),
        new BadClient(
            "trickles a WebSocket message", webSocket, Arrays.copyOf(masked, 16), ONE_BYTE, true),
        new BadClient("never reads on TCP", pack, NOTHING, packed, false),
        new BadClient("never reads on a WebSocket", webSocket, NOTHING, masked, false));
  }

  long cuts() {
    return cuts;
  }

  /** Connects once, and throws unless it is cut off in due time. */
  void misbehave() throws IOException, InterruptedException {
    long began = System.nanoTime();
    try (SocketChannel channel = dialer.dial()) {
      channel.write(ByteBuffer.wrap(opening));
      channel.configureBlocking(false);
      ByteBuffer unsent = ByteBuffer.wrap(drip);
      do {
        if (System.nanoTime() - began > LATEST_CUT.toNanos()) {
          throw new IOException("a client that " + habit + " was never cut off");
        }
        Thread.sleep(DRIP_MILLIS);
      } while (dripsOn(channel, unsent));
    }
    if (System.nanoTime() - began < SOONEST_CUT.toNanos()) {
      throw new IOException("a client that " + habit + " was cut off before it could show that");
    }
    cuts++;
  }

  private boolean dripsOn(SocketChannel channel, ByteBuffer unsent) {
    try {
      channel.write(unsent.hasRemaining() ? unsent : unsent.rewind());
      return !reads || channel.read(ByteBuffer.allocate(1024)) >= 0;
    } catch (IOException cut) {
      return false;
    }
  }
}
