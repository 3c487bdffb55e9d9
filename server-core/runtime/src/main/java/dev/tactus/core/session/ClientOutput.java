package dev.tactus.core.session;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.net.Link;
import dev.tactus.core.timer.Throttle;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Outbound;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Encodes what one client is sent, and chooses between its connection and its datagrams. Pushes and
 * states are sent under the lock of its session.
 */
final class ClientOutput {
  private static final Logger LOG = LoggerFactory.getLogger("net");

  final StateChannels channels = new StateChannels();

  private final Link link;
  private final Codec codec;
  private final TrafficLog traffic;
  private final Throttle warnings;
  private volatile @Nullable ClientDatagrams datagrams;

  ClientOutput(Link link, Codec codec, TrafficLog traffic, Throttle warnings) {
    this.link = link;
    this.codec = codec;
    this.traffic = traffic;
    this.warnings = warnings;
  }

  /** Closes the channel that it had. Call on the turn of the login service. */
  void useDatagrams(@Nullable ClientDatagrams next) {
    ClientDatagrams old = datagrams;
    datagrams = next;
    if (old != null) {
      old.close();
    }
  }

  /** Null unless they flow. */
  @Nullable ClientDatagrams flowingDatagrams() {
    ClientDatagrams now = datagrams;
    return now != null && now.isFlowing() ? now : null;
  }

  /** Throws if it is too long for the connection. */
  void answer(Outbound answer) {
    send(
        codec.encode(answer),
        answer.type(),
        answer.action(),
        answer instanceof Outbound.Reply ? "Reply" : "Failure");
  }

  /**
   * Returns false for a push that this connection can't carry. A transient one has {@code seq} 0.
   */
  boolean push(PushMessage push, long seq) {
    try {
      byte[] frame = push.frame(codec, seq);
      ClientDatagrams flowing = push.mayBeDatagram() ? flowingDatagrams() : null;
      if (flowing != null && flowing.trySendPush(frame)) {
        traffic.out(push.type(), push.action(), "Datagram", frame);
      } else {
        send(frame, push.type(), push.action(), "Push");
      }
      return true;
    } catch (RuntimeException unsendable) {
      return warn(push, unsendable);
    }
  }

  /** Returns false if the client has missed it, and so needs a whole state. */
  boolean pushState(PushMessage push, StateHead head) {
    byte[] state = push.stateFrame();
    if (state == null) {
      return push(head.hasProgress() ? push.withProgress(head) : push, 0);
    }
    byte[] message = channels.messageOf(state, requireNonNull(push.room()), head);
    if (message == null) {
      return false;
    }
    ClientDatagrams flowing =
        head.isOnDatagrams() && !head.mustArrive() ? flowingDatagrams() : null;
    try {
      if (flowing != null) {
        flowing.send(message);
        traffic.out(push.type(), push.action(), "Datagram", message);
      } else {
        send(message, push.type(), push.action(), "Push");
      }
    } catch (RuntimeException unsendable) {
      return warn(push, unsendable);
    }
    channels.onSent(head);
    return true;
  }

  private boolean warn(PushMessage push, RuntimeException unsendable) {
    if (warnings.tryPass()) {
      LOG.error(
          "The push {}/{} was not sent: {}", push.type(), push.action(), unsendable.toString());
    }
    return false;
  }

  private void send(byte[] frame, int type, int action, String kind) {
    if (frame.length > link.maxFrameBytes()) {
      throw new IllegalArgumentException(
          "a message of " + frame.length + " bytes is too long for the listener's framing");
    }
    traffic.out(type, action, kind, frame);
    link.send(frame);
  }
}
