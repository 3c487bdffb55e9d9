package dev.tactus.client;

import static dev.tactus.client.BitReader.require;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.StateHistory.State;
import dev.tactus.client.StateReader.Tables;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the states of one connection and of its datagrams, as the pages on the protocol and on
 * datagrams specify them. It isn't thread-safe.
 *
 * <p>This is not promised API: it is public for the test kit and for Tactus's own tests.
 */
@Internal
public final class StateDecoder {
  /**
   * What a message gives.
   *
   * @param state shares its unchanged parts with other states, so it must never be changed
   * @param isWhole whether the message was a whole state, and not a delta
   * @param isOnBaseline whether it was in the form that datagrams carry
   * @param input the number of the player's last input that the state includes
   * @param waiting how many of the player's inputs were left waiting at that tick
   */
  public record Update(
      String room,
      long tick,
      JsonNode state,
      boolean isWhole,
      boolean isOnBaseline,
      long input,
      int waiting) {

    /** What the JSON push with this data gives, once its state or patch has made {@code state}. */
    public static Update ofPush(String room, JsonNode data, JsonNode state) {
      return new Update(
          room,
          data.path("tick").asLong(),
          state,
          data.has("state"),
          false,
          data.path("input").asLong(),
          data.path("waiting").asInt());
    }
  }

  private record Channel(String room, int version, State state, Tables tables) {}

  private final Map<Integer, Channel> channels = new HashMap<>();
  private final Map<String, StateHistory> histories = new HashMap<>();
  private final Set<StateHistory> unacknowledged = new LinkedHashSet<>();
  private long framesRead;

  /** Whether this message is a state, in any of its binary forms, and not an envelope. */
  public static boolean isStateFrame(byte[] message) {
    return message.length > 0 && Byte.toUnsignedInt(message[0]) <= Protocol.STATE_ON_BASELINE;
  }

  /**
   * Returns what the message gives, or null if it is stale or builds on a state that isn't here.
   *
   * @throws IllegalArgumentException if it is a bad message. This decoder is then of no more use.
   */
  public @Nullable Update read(byte[] message) {
    BitReader input = new BitReader(message);
    int kind = input.bits(8);
    if (kind == Protocol.STATE_ON_BASELINE) {
      return readOnBaseline(input);
    }
    long lastInput = 0;
    int waiting = 0;
    if (kind == Protocol.STATE_WITH_PROGRESS) {
      lastInput = input.varint();
      waiting = input.bits(8);
      kind = input.bits(8);
    }
    require(kind == Protocol.STATE_FRAME, "the frame doesn't begin with 0");
    return readFrame(input, lastInput, waiting);
  }

  /** Returns a message for each room that has had a state on a baseline since the last call. */
  public List<byte[]> takeAcknowledgements() {
    List<byte[]> messages = unacknowledged.stream().map(StateHistory::acknowledgement).toList();
    unacknowledged.clear();
    return messages;
  }

  /** Frees what is kept for a room that has ended. */
  public void forget(String room) {
    channels.values().removeIf(channel -> channel.room().equals(room));
    unacknowledged.remove(histories.remove(room));
  }

  private @Nullable Update readFrame(BitReader input, long lastInput, int waiting) {
    framesRead++;
    int number = input.bits(8);
    int version = input.bits(8);
    boolean isWhole = input.flag();
    Channel last = channels.get(number);
    Channel next;
    if (isWhole) {
      next = readWhole(input, version);
    } else if (last != null) {
      next = readDelta(input, version, last);
    } else {
      return null;
    }
    input.requireEnd();
    channels.put(number, next);
    String room = next.room();
    State state = next.state();
    unacknowledged.remove(histories.put(room, new StateHistory(room, framesRead, state)));
    return new Update(room, state.tick(), state.value().json(), isWhole, false, lastInput, waiting);
  }

  private static Channel readWhole(BitReader input, int version) {
    Tables tables = new Tables();
    StateReader reader = new StateReader(input, tables);
    String room = reader.text();
    long tick = input.number();
    return new Channel(room, version, new State(tick, reader.value(0)), tables);
  }

  private static Channel readDelta(BitReader input, int version, Channel last) {
    require(input.bits(8) == last.version(), "a delta's baseline isn't its channel's version");
    Tables tables = input.flag() ? new Tables() : last.tables();
    return new Channel(last.room(), version, readChange(input, last.state(), tables), tables);
  }

  private @Nullable Update readOnBaseline(BitReader input) {
    StateHistory history = historyOf(input.varint());
    long number = input.varint();
    long distance = input.varint();
    long lastInput = input.varint();
    int waiting = input.bits(8);
    if (history == null) {
      return null;
    }
    if (number == history.highest()) {
      unacknowledged.add(history); // The server repeats a state until it hears that it has come.
    }
    State baseline = history.baseline(number, distance);
    if (baseline == null || number <= history.highest()) {
      return null;
    }
    State state = readChange(input, baseline, new Tables());
    input.requireEnd();
    history.keep(number, distance, state);
    unacknowledged.add(history);
    return new Update(
        history.room, state.tick(), state.value().json(), false, true, lastInput, waiting);
  }

  private @Nullable StateHistory historyOf(long anchorCount) {
    for (StateHistory history : histories.values()) {
      if (history.anchorCount == anchorCount) {
        return history;
      }
    }
    return null;
  }

  private static State readChange(BitReader input, State old, Tables tables) {
    long tick = BitReader.sum(old.tick(), input.signed());
    return new State(tick, new StateReader(input, tables).change(old.value(), 0));
  }
}
