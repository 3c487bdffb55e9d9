package dev.tactus.client;

import static dev.tactus.client.BitReader.require;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.StateReader.Tables;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the state frames of one connection, as "Binary state" in the protocol's page specifies
 * them. It isn't thread-safe.
 *
 * <p>This is not promised API: it is public for the test kit and for Tactus's own tests.
 */
@Internal
public final class StateDecoder {
  /**
   * What a frame gives.
   *
   * @param state shares its unchanged parts with other states, so it must never be changed
   * @param isWhole whether the frame was a whole state, and not a delta
   */
  public record Update(String room, long tick, JsonNode state, boolean isWhole) {}

  private record Channel(String room, int version, long tick, StateValue state, Tables tables) {}

  private final Map<Integer, Channel> channels = new HashMap<>();

  /** Whether this message is a state frame, and not an envelope. */
  public static boolean isStateFrame(byte[] message) {
    return message.length > 0 && message[0] == 0;
  }

  /**
   * Returns what the frame gives, or null if it is a delta for an unknown or forgotten channel.
   *
   * @throws IllegalArgumentException if it is a bad frame. This decoder is then of no more use.
   */
  public @Nullable Update read(byte[] frame) {
    BitReader input = new BitReader(frame);
    require(input.bits(8) == 0, "the frame doesn't begin with 0");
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
    return new Update(next.room(), next.tick(), next.state().json(), isWhole);
  }

  /** Frees what is kept for a room that has ended. */
  public void forget(String room) {
    channels.values().removeIf(channel -> channel.room().equals(room));
  }

  private static Channel readWhole(BitReader input, int version) {
    Tables tables = new Tables();
    StateReader reader = new StateReader(input, tables);
    String room = reader.text();
    long tick = input.number();
    return new Channel(room, version, tick, reader.value(0), tables);
  }

  private static Channel readDelta(BitReader input, int version, Channel last) {
    require(input.bits(8) == last.version(), "a delta's baseline isn't its channel's version");
    Tables tables = input.flag() ? new Tables() : last.tables();
    long tick = BitReader.sum(last.tick(), input.signed());
    StateValue state = new StateReader(input, tables).change(last.state(), 0);
    return new Channel(last.room(), version, tick, state, tables);
  }
}
