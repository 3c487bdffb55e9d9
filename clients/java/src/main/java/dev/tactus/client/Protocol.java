package dev.tactus.client;

/** The types and actions that are Tactus's own. */
final class Protocol {
  static final int VERSION = 1;

  /** The version of binary state that a login or a resume asks for. */
  static final int DELTAS = 1;

  /** The datagram transport that this client speaks. */
  static final String UDP = "udp";

  // The first bytes of binary messages.
  static final int STATE_FRAME = 0;
  static final int STATE_WITH_PROGRESS = 1;
  static final int STATE_ON_BASELINE = 2;
  static final int ACKNOWLEDGEMENT = 3;
  static final int TRANSIENT_PUSH = 6;

  static final int SESSION = 1001;
  static final int PING = 1;
  static final int LOGIN = 2;
  static final int RESUME = 3;
  static final int LOGOUT = 4;
  static final int LINK = 5;
  static final int OPEN_DATAGRAMS = 6;
  static final int KICKED = 100;
  static final int ANNOUNCEMENT = 101;

  static final int ROOMS = 1002;
  static final int JOIN_OR_CREATE = 1;
  static final int CREATE = 2;
  static final int JOIN = 3;
  static final int LEAVE = 4;
  static final int LIST = 5;
  static final int CONTROL = 6;
  static final int STATE = 100;
  static final int PATCH = 101;
  static final int CLOSED = 102;
  static final int POSITION = 103;
  static final int PAUSED = 104;
  static final int INPUT_REFUSED = 106;

  static final int IN_ROOM = 1003;

  static final int MATCHMAKER = 1004;
  static final int QUEUE = 1;
  static final int CANCEL = 2;
  static final int FOUND = 100;
  static final int ENDED = 101;

  // The first bytes of the binary messages that carry inputs.
  static final int JSON_INPUTS = 4;
  static final int PROTOBUF_INPUTS = 5;

  private Protocol() {}

  /** No envelope begins with a byte under 8. */
  static boolean isBinary(byte[] message) {
    return message.length > 0 && Byte.toUnsignedInt(message[0]) < 8;
  }
}
