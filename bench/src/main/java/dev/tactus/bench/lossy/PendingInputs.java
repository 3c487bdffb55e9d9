package dev.tactus.bench.lossy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A player's numbered inputs that no state has included yet. */
final class PendingInputs {
  private static final byte JSON_INPUTS = 4;

  private record Input(long seenTick, String data) {}

  private final List<Input> pending = new ArrayList<>();
  private long applied;

  void add(long seenTick, String data) {
    pending.add(new Input(seenTick, data));
  }

  void onProgress(long lastInput) {
    if (lastInput > applied) {
      pending.subList(0, (int) (lastInput - applied)).clear();
      applied = lastInput;
    }
  }

  long applied() {
    return applied;
  }

  /** The message for a packet, which repeats them all. */
  byte[] all(String room) throws IOException {
    return message(room, 0);
  }

  /** The message for a connection, which has carried the others. */
  byte[] newest(String room) throws IOException {
    return message(room, pending.size() - 1);
  }

  private byte[] message(String room, int skipped) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CodedOutputStream output = CodedOutputStream.newInstance(bytes, 128);
    byte[] id = room.getBytes(UTF_8);
    output.writeRawByte(JSON_INPUTS);
    output.writeRawByte(id.length);
    output.writeRawBytes(id);
    output.writeUInt64NoTag(applied + 1 + skipped);
    for (Input input : pending.subList(skipped, pending.size())) {
      output.writeUInt64NoTag(256 * input.seenTick());
      output.writeStringNoTag(input.data());
    }
    output.flush();
    return bytes.toByteArray();
  }
}
