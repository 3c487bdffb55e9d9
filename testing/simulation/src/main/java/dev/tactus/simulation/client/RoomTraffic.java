package dev.tactus.simulation.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import dev.tactus.client.ClientChannel;
import dev.tactus.client.StateDecoder;
import dev.tactus.core.session.NumberedInputs;
import dev.tactus.simulation.game.Board;
import dev.tactus.simulation.world.EventQueue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The states that one connection gets, and the inputs and acknowledgements with which it answers
 * them.
 */
final class RoomTraffic implements ClientChannel.Owner {
  private static final int STATE_ON_BASELINE = 2;
  private static final int JSON_INPUTS = 4;
  private static final int INPUTS_AHEAD = 3;

  private final String name;
  private final ClientLink link;
  private final EventQueue events;
  private final Seats seats;
  private final StateDecoder states = new StateDecoder();
  private @Nullable ClientDatagrams datagrams;

  /** Null unless it sends inputs. */
  private @Nullable String player;

  RoomTraffic(String name, ClientLink link, EventQueue events, Seats seats) {
    this.name = name;
    this.link = link;
    this.events = events;
    this.seats = seats;
  }

  void sendInputsAs(String id) {
    player = id;
  }

  void offerDatagrams(String transport) {
    datagrams = new ClientDatagrams(link, events, this);
    datagrams.offerAs(transport);
  }

  void close() {
    if (datagrams != null) {
      datagrams.client.close();
    }
  }

  @Override
  public void onState(byte[] message) {
    try {
      StateDecoder.Update update = states.read(message);
      events.log(() -> name + " < " + update);
      if (update != null) {
        seats.onState(update);
        onProgress(update.room(), update.input());
      } else if (message[0] != STATE_ON_BASELINE) {
        // This client forgets no channel, so every frame must fit.
        events.fail(name + " gets a delta before its whole state");
      }
    } catch (IllegalArgumentException bad) {
      events.fail(name + " gets a bad state: " + bad.getMessage());
    }
  }

  /** Takes a state from the connection. */
  void onFrame(byte[] frame) {
    onState(frame);
    takeAcknowledgements().forEach(link::sendToGate);
  }

  /** Checks the state that has just been shown against its progress, and sends the next inputs. */
  void onProgress(String room, long input) {
    Board board = seats.boardOf(room).orElse(null);
    if (player == null || board == null || board.ticks() == 0) {
      return;
    }
    if (board.inputs().getOrDefault(player, 0L) != input) {
      events.fail(name + " is told that " + input + " of its inputs are in " + board);
    }
    byte[] message = inputs(room, input + 1, board.ticks());
    if (datagrams != null && datagrams.client.isFlowing()) {
      datagrams.client.send(message);
    } else {
      link.sendToGate(message);
    }
  }

  private static byte[] inputs(String room, long first, long seenTick) {
    ByteString.Output bytes = ByteString.newOutput();
    CodedOutputStream message = CodedOutputStream.newInstance(bytes, 64);
    try {
      message.writeRawByte(JSON_INPUTS);
      message.writeStringNoTag(room);
      message.writeUInt64NoTag(first);
      for (long number = first; number < first + INPUTS_AHEAD; number++) {
        message.writeUInt64NoTag(seenTick * NumberedInputs.TICK - NumberedInputs.TICK / 3);
        message.writeStringNoTag(Long.toString(number));
      }
      message.flush();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteString().toByteArray();
  }

  @Override
  public void onTransientPush(byte[] envelope) {
    events.fail(name + " gets a transient push, which the game never sends");
  }

  @Override
  public List<byte[]> takeAcknowledgements() {
    return states.takeAcknowledgements();
  }

  @Override
  public boolean isInTickingRoom() {
    return false;
  }
}
