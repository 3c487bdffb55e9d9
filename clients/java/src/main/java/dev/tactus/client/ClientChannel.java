package dev.tactus.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tactus.packets.Fragments;
import dev.tactus.packets.PacketLink;
import dev.tactus.packets.PacketWriter;
import dev.tactus.packets.Packets;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * The client's end of a datagram channel, on any path. It answers, pings, and knows whether
 * datagrams flow. It runs on its loop.
 *
 * <p>This is not promised API: it is public for the test kit.
 */
@Internal
public final class ClientChannel {
  /** What a channel carries messages for. */
  public interface Owner {
    /** Takes a state on a baseline. */
    void onState(byte[] message);

    /** Takes the envelope of a room's transient push. */
    void onTransientPush(byte[] envelope);

    List<byte[]> takeAcknowledgements();

    boolean isInTickingRoom();
  }

  private static final long NEVER = PacketLink.NEVER;
  private static final long PING_INTERVAL = MILLISECONDS.toNanos(100);
  private static final long QUIET_IN_TICKING_ROOM = MILLISECONDS.toNanos(200);
  private static final long QUIET_OUTSIDE = SECONDS.toNanos(5);
  private static final long GIVE_UP = SECONDS.toNanos(5);

  /** Long enough for the next input to carry the answer, which saves a packet. */
  private static final long ANSWER_DELAY = MILLISECONDS.toNanos(60);

  private final Loop loop;
  private final Owner owner;
  private final Runnable onSilence;
  private final PacketLink link = new PacketLink(PacketLink.Side.CLIENT);
  private final PacketWriter writer;
  private final Fragments fragments = new Fragments();

  /** Times count from here, since the loop's own may be negative. */
  private final long origin;

  private long answeredAt;
  private long firstUnansweredPingAt = NEVER;
  private long lastPingAt;
  private long answerDueAt = NEVER;
  private long lastPushPacket;
  private long timerAt = NEVER;
  private Loop.Timer timer = Loop.Timer.NONE;
  private boolean isClosed;

  // These copy what the link knows, for other threads.
  private volatile long flowsUntil;
  private volatile long roundTrip;
  private volatile double loss;

  /** {@code onSilence} runs if the channel closes itself, because the server doesn't answer. */
  public ClientChannel(Loop loop, PacketWriter.Sink path, Owner owner, Runnable onSilence) {
    this.loop = loop;
    this.owner = owner;
    this.onSilence = onSilence;
    this.writer = new PacketWriter(link, path);
    this.origin = loop.nanos();
  }

  /** Pings now. The first call opens the channel. */
  public void ping() {
    ping(now());
    wake();
  }

  /** Safe on any thread, as are the two below. */
  public boolean isFlowing() {
    return now() < flowsUntil;
  }

  /** The smoothed round trip; zero while it is unknown. */
  public Duration roundTrip() {
    return Duration.ofNanos(roundTrip);
  }

  /** The share of the server's recent packets that were lost. */
  double loss() {
    return loss;
  }

  /** Sends a message of up to {@link Packets#MAX_MESSAGE_BYTES}, once. */
  public void send(byte[] message) {
    long now = now();
    writer.add(message, now);
    addAcknowledgements(now);
    writer.send(now);
  }

  /** Takes a packet from the server, and drops it if it is malformed. */
  public void receive(ByteBuffer packet) {
    long now = now();
    long answered = link.answered();
    boolean wasFlowing = link.isFlowing(now);
    long number = isClosed ? PacketLink.MALFORMED : link.read(packet, now);
    if (number == PacketLink.MALFORMED) {
      return;
    }
    if (link.answered() > answered) {
      answeredAt = now;
      firstUnansweredPingAt = NEVER;
      flowsUntil = link.flowsUntil();
      roundTrip = Math.max(0, link.roundTrip());
      loss = link.receivedLoss();
      if (!wasFlowing) {
        transmit(now); // This answers the server, so that datagrams flow on its side too.
      }
    }
    if (packet.hasRemaining() && answerDueAt == NEVER) {
      answerDueAt = now + ANSWER_DELAY;
      wakeBy(answerDueAt, now);
    }
    while (packet.hasRemaining() && !isClosed) {
      deliver(Packets.nextMessage(packet), number);
    }
  }

  private void deliver(byte[] part, long packet) {
    byte[] message = Fragments.isFragment(part) ? fragments.join(part) : part;
    if (message == null) {
      return;
    }
    if (message[0] == Protocol.STATE_ON_BASELINE) {
      owner.onState(message);
    } else if (message[0] == Protocol.TRANSIENT_PUSH && packet >= lastPushPacket) {
      lastPushPacket = packet;
      owner.onTransientPush(Arrays.copyOfRange(message, 1, message.length));
    }
  }

  /** Does what is due. Call it also when the player may have entered a room that ticks. */
  public void wake() {
    if (isClosed) {
      return;
    }
    long now = now();
    if (firstUnansweredPingAt <= now - GIVE_UP) {
      close();
      onSilence.run();
      return;
    }
    if (now >= answerDueAt) {
      transmit(now);
    }
    if (now >= pingDueAt()) {
      ping(now);
    }
    wakeBy(Math.min(answerDueAt, pingDueAt()), now);
  }

  public void close() {
    isClosed = true;
    flowsUntil = 0;
    timer.cancel();
  }

  /** Sends the acknowledgements that are owed, or else a ping. */
  private void transmit(long now) {
    if (addAcknowledgements(now)) {
      writer.send(now);
    } else {
      ping(now);
    }
  }

  private boolean addAcknowledgements(long now) {
    List<byte[]> owed = owner.takeAcknowledgements();
    owed.forEach(message -> writer.add(message, now));
    answerDueAt = NEVER;
    return !owed.isEmpty();
  }

  private void ping(long now) {
    firstUnansweredPingAt = Math.min(firstUnansweredPingAt, now);
    lastPingAt = now;
    writer.send(now);
    flowsUntil = link.answered() == 0 ? 0 : link.flowsUntil();
  }

  private long pingDueAt() {
    if (firstUnansweredPingAt != NEVER || link.answered() == 0) {
      return lastPingAt + PING_INTERVAL;
    }
    boolean awaitsAnswer = link.flowsUntil() != NEVER;
    return answeredAt
        + (awaitsAnswer || owner.isInTickingRoom() ? QUIET_IN_TICKING_ROOM : QUIET_OUTSIDE);
  }

  /** A timer that is early stays, since it looks at the times again when it fires. */
  private void wakeBy(long time, long now) {
    if (time < timerAt) {
      timer.cancel();
      timerAt = time;
      timer =
          loop.after(
              Duration.ofNanos(time - now),
              () -> {
                timerAt = NEVER;
                wake();
              });
    }
  }

  private long now() {
    return loop.nanos() - origin;
  }
}
