package dev.tactus.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import dev.tactus.core.session.NumberedInputs;
import dev.tactus.core.timer.Scheduler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A seat's numbered inputs. Each is kept, and sent again, until a state includes it. */
final class PendingInputs {
  private static final int JSON_INPUTS = 4;
  private static final int MAX_INPUT_BYTES = 512;

  /** This many of the largest inputs fit in a message. */
  private static final int INPUTS_A_MESSAGE = 30;

  /** A room lets no more than this wait. */
  private static final int MAX_IN_FLIGHT = 128;

  private static final Duration RESEND_WAIT = Duration.ofMillis(200);

  private record Input(long seen, ByteString json) {}

  private final TestClient client;
  private final byte[] room;
  private final List<Input> pending = new ArrayList<>();
  private long applied;

  /** How many of the pending inputs the connection has carried. */
  private int carried;

  private Scheduler.Alarm resend = Scheduler.Alarm.NONE;

  PendingInputs(TestClient client, String room) {
    this.client = client;
    this.room = room.getBytes(UTF_8);
  }

  long applied() {
    return applied;
  }

  /** Returns the input's number. */
  long add(byte[] json, double seenTick) {
    if (json.length > MAX_INPUT_BYTES) {
      throw new IllegalArgumentException("an input has at most 512 bytes, not " + json.length);
    }
    if (!(seenTick >= 0 && seenTick <= 1e13)) {
      throw new IllegalArgumentException("a player can't have seen the tick " + seenTick);
    }
    pending.add(new Input(Math.round(seenTick * NumberedInputs.TICK), ByteString.copyFrom(json)));
    if (pending.size() == 1) {
      awaitProgress();
    }
    send();
    return applied + pending.size();
  }

  void onState(long input, boolean isWhole) {
    long progress = input - applied;
    applied = input;
    if (progress > 0) {
      int done = (int) Math.min(progress, pending.size());
      pending.subList(0, done).clear();
      carried = Math.max(0, carried - done);
      awaitProgress();
    }
    if (isWhole || progress < 0) {
      sendAgain();
    } else if (progress > 0 && pending.size() + progress > MAX_IN_FLIGHT) {
      send();
    }
  }

  void sendAgain() {
    carried = 0;
    send();
    awaitProgress();
  }

  /** The seat has ended. */
  void clear() {
    pending.clear();
    carried = 0;
    resend.cancel();
  }

  private void awaitProgress() {
    resend.cancel();
    if (!pending.isEmpty() && client.isOpen()) {
      Duration wait = RESEND_WAIT.plus(client.conditions().latency());
      resend = client.node.simulation.after(wait, this::sendAgain);
    }
  }

  private void send() {
    int count = Math.min(pending.size(), MAX_IN_FLIGHT);
    if (count == 0 || client.trySendInPacket(message(0, count))) {
      return;
    }
    while (carried < count) {
      int end = Math.min(count, carried + INPUTS_A_MESSAGE);
      client.sendOnConnection(message(carried, end));
      carried = end;
    }
  }

  private byte[] message(int from, int to) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(JSON_INPUTS);
    bytes.write(room.length);
    bytes.writeBytes(room);
    CodedOutputStream message = CodedOutputStream.newInstance(bytes);
    try {
      message.writeUInt64NoTag(applied + 1 + from);
      for (Input input : pending.subList(from, to)) {
        message.writeUInt64NoTag(input.seen());
        message.writeBytesNoTag(input.json());
      }
      message.flush();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }
}
