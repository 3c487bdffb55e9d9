package dev.tactus.client;

/** An envelope from the server. What it lacks is zero or empty. */
record Incoming(
    int type,
    int action,
    int index,
    int code,
    String reason,
    String message,
    String room,
    long seq,
    Data data) {

  boolean isPush() {
    return code == 0;
  }

  boolean isReply() {
    return code == 200;
  }

  ClientException failure() {
    return new ClientException(code, reason, message);
  }
}
