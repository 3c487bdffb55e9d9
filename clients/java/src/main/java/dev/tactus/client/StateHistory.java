package dev.tactus.client;

import static dev.tactus.client.BitReader.require;

import java.io.ByteArrayOutputStream;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The states of one room that a state on datagrams may build on: its anchor, and those since. */
final class StateHistory {
  static final int MAX_STATES = 256;

  record State(long tick, StateValue value) {}

  final String room;

  /** Which of its connection's state frames the anchor was, counting from 1. */
  final long anchorCount;

  private final State anchor;
  private final NavigableMap<Long, State> byNumber = new TreeMap<>();

  StateHistory(String room, long anchorCount, State anchor) {
    this.room = room;
    this.anchorCount = anchorCount;
    this.anchor = anchor;
  }

  /** The highest number that has been taken; -1 before the first. */
  long highest() {
    return byNumber.isEmpty() ? -1 : byNumber.lastKey();
  }

  /** The state that is {@code distance} before this number, where 0 stands for the anchor. */
  @Nullable State baseline(long number, long distance) {
    return distance == 0 ? anchor : byNumber.get(number - distance);
  }

  /** The server's baseline never goes back, so the states before it are of no more use. */
  void keep(long number, long distance, State state) {
    if (distance != 0) {
      byNumber.headMap(number - distance).clear();
    }
    require(byNumber.size() < MAX_STATES, "a room has over 256 states to keep");
    byNumber.put(number, state);
  }

  byte[] acknowledgement() {
    ByteArrayOutputStream message = new ByteArrayOutputStream(8);
    message.write(Protocol.ACKNOWLEDGEMENT);
    Varints.write(anchorCount, message);
    Varints.write(highest(), message);
    return message.toByteArray();
  }
}
