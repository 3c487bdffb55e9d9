package dev.tactus.core.session;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;

/** Takes a client's inputs and acknowledgements to their rooms, whichever way they have come. */
final class BinaryMessages {
  private BinaryMessages() {}

  static boolean isFromClient(byte[] message) {
    return message.length > 0
        && message[0] >= Protocol.ACKNOWLEDGEMENT
        && message[0] <= Protocol.PROTOBUF_INPUTS;
  }

  /**
   * Keeps the array. Throws for a malformed message, and drops one for a room that the player isn't
   * in.
   */
  static void deliver(byte[] message, ClientConnection from, Session session, RoomRouter rooms)
      throws IOException {
    if (message[0] != Protocol.ACKNOWLEDGEMENT) {
      rooms.onInputs(
          session.player, NumberedInputs.parse(UnsafeByteOperations.unsafeWrap(message)));
      return;
    }
    CodedInputStream in = CodedInputStream.newInstance(message, 1, message.length - 1);
    long anchor = in.readRawVarint64();
    long version = in.readRawVarint64();
    if (!in.isAtEnd()) {
      throw new IOException("an acknowledgement has only two numbers");
    }
    String room = session.acknowledgeState(from, anchor, version);
    if (room != null) {
      rooms.onAcknowledged(session.player, room, version);
    }
  }
}
