package dev.tactus.core.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import dev.tactus.core.value.RawData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A run of one player's inputs, as their client has sent it.
 *
 * @param first the number of the first
 * @param message all of it, for a gate to pass on
 */
public record NumberedInputs(String room, long first, List<Entry> entries, ByteString message) {
  /** The parts of a tick that {@link Entry#seen} counts in. */
  public static final int TICK = 256;

  private static final int MESSAGE_BYTES = 16_384;
  private static final int INPUT_BYTES = 512;
  private static final long MAX_NUMBER = (1L << 53) - 1;

  /** {@code seen} is the time that the player claims to have been seeing. */
  public record Entry(long seen, RawData data) {}

  /** The entries share the message's bytes. */
  public static NumberedInputs parse(ByteString message) throws IOException {
    if (message.size() > MESSAGE_BYTES) {
      throw new IOException("a message of inputs has at most " + MESSAGE_BYTES + " bytes");
    }
    CodedInputStream in = message.newCodedInput();
    in.enableAliasing(true);
    boolean isProtobuf = in.readRawByte() == Protocol.PROTOBUF_INPUTS;
    String room = new String(in.readRawBytes(Byte.toUnsignedInt(in.readRawByte())), UTF_8);
    long first = readNumber(in);
    List<Entry> entries = new ArrayList<>();
    while (!in.isAtEnd()) {
      long seen = readNumber(in);
      ByteString data = in.readBytes();
      if (data.size() > INPUT_BYTES) {
        throw new IOException("an input has at most " + INPUT_BYTES + " bytes");
      }
      entries.add(new Entry(seen, new RawData(data, isProtobuf)));
    }
    return new NumberedInputs(room, first, entries, message);
  }

  private static long readNumber(CodedInputStream in) throws IOException {
    long number = in.readRawVarint64();
    if (number < 0 || number > MAX_NUMBER) {
      throw new IOException("an input's number or tick is over 2^53 - 1");
    }
    return number;
  }
}
