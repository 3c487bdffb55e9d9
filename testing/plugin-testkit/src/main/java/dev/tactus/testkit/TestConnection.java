package dev.tactus.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.ClientChannel;
import dev.tactus.client.StateDecoder;
import dev.tactus.core.badnetwork.BadNetwork;
import dev.tactus.core.datagram.DatagramChannel;
import dev.tactus.core.session.Protocol;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One connection of a {@link TestClient}, with the datagram channel that a bad network gives it.
 */
final class TestConnection implements ClientChannel.Owner {
  /** A test's own requests never count this far. */
  private static final int TICKET_INDEX = Integer.MAX_VALUE;

  private static final Duration LONGEST_OPENING = Duration.ofMinutes(1);

  final MemoryLink link;
  private final TestClient client;
  private final TestNode node;
  private final BadNetwork network;
  private final StateDecoder states = new StateDecoder();
  private @Nullable MemoryPath path;
  private boolean wantsDatagrams;

  TestConnection(TestClient client, BadNetwork network) {
    this.client = client;
    this.node = client.node;
    this.network = network;
    this.link = node.link(network, this::onFrame);
  }

  private void onFrame(byte[] frame) {
    if (StateDecoder.isStateFrame(frame)) {
      onState(frame);
      takeAcknowledgements().forEach(link::fromClient);
      if (path != null) {
        path.client.wake();
      }
      return;
    }
    JsonNode envelope = node.values.tree(frame);
    if (wantsDatagrams && envelope.path("index").asInt() == TICKET_INDEX) {
      open(envelope.path("data").path("port").asInt());
    } else {
      client.receive(envelope);
    }
  }

  /** Call at each login or resume. On a perfect network, a client has no datagrams. */
  void askForDatagrams() {
    wantsDatagrams |= !network.conditions().isPerfect();
    if (wantsDatagrams && link.isOpen()) {
      node.datagramListener();
      path = null;
      Map<String, Object> request =
          Map.of(
              "type",
              Protocol.SESSION,
              "action",
              Protocol.OPEN_DATAGRAMS,
              "index",
              TICKET_INDEX,
              "data",
              Map.of("transport", MemoryListener.TRANSPORT));
      link.fromClient(node.values.encode(request).json());
    }
  }

  boolean hasAskedForDatagrams() {
    return wantsDatagrams;
  }

  private void open(int port) {
    node.datagramListener()
        .channelAt(port)
        .ifPresent(
            server -> {
              path = new MemoryPath(server, link, network, this, this::askForDatagrams);
              server.open(path);
              path.client.ping();
            });
  }

  /** Moves the clock until the server knows the round trip, if datagrams have been asked for. */
  void awaitDatagrams() {
    if (wantsDatagrams) {
      node.simulation.advanceUntil(
          () -> !link.isOpen() || (path != null && path.hasAnsweredServer()), LONGEST_OPENING);
    }
  }

  /** Returns false, and sends nothing, unless datagrams flow and the message fits in a packet. */
  boolean trySendInPacket(byte[] message) {
    if (path == null
        || !path.client.isFlowing()
        || message.length > DatagramChannel.PACKET_MESSAGE_BYTES) {
      return false;
    }
    path.client.send(message);
    return true;
  }

  @Override
  public void onState(byte[] message) {
    StateDecoder.Update update = states.read(message);
    if (update != null) {
      client.receive(update);
    } else if (!wantsDatagrams) {
      throw new AssertionError("a delta has come before its whole state");
    }
  }

  @Override
  public void onTransientPush(byte[] envelope) {
    client.receive(node.values.tree(envelope));
  }

  @Override
  public List<byte[]> takeAcknowledgements() {
    return states.takeAcknowledgements();
  }

  /** A room that doesn't tick counts too, which costs only a few more pings. */
  @Override
  public boolean isInTickingRoom() {
    return client.isInARoom();
  }
}
