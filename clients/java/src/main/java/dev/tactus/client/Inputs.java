package dev.tactus.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A seat's numbered inputs. Each is kept, and sent again, until a state includes it. They can be
 * added on any thread, and are sent on the loop. Times are in milliseconds.
 */
final class Inputs {
  private static final int MAX_PENDING = 128;
  private static final int MAX_INPUT_BYTES = 512;

  /** This many of the largest inputs fit in a message. */
  private static final int INPUTS_A_MESSAGE = 30;

  private static final double RESEND_AFTER = 200;

  /** A picture that is older has stopped being drawn, so the player acts on the last state. */
  private static final double PICTURE_LIFE = 500;

  private static final long UNKNOWN = -1;

  /**
   * @param seen in 256ths of a tick
   * @param at when it was due
   */
  record Pending(ByteString bytes, boolean isProtobuf, long seen, double at) {
    Data data() {
      return isProtobuf ? Data.protobuf(bytes.toByteArray()) : Data.json(bytes.toByteArray());
    }
  }

  private record Picture(double tick, double at) {}

  private final Room room;
  private final InputLink link;
  private final Loop loop;

  /** Oldest first. Their numbers follow that of the last applied input. */
  private final List<Pending> pending = new ArrayList<>();

  private long applied = UNKNOWN;

  /** How many of the pending inputs the connection has carried. */
  private int carried;

  private Loop.@Nullable Timer resend;
  private volatile Picture picture = new Picture(0, Double.NEGATIVE_INFINITY);

  Inputs(Room room, InputLink link, Loop loop) {
    this.room = room;
    this.link = link;
    this.loop = loop;
  }

  synchronized List<Pending> pending() {
    return List.copyOf(pending);
  }

  /** Whether another input can be added now. */
  synchronized boolean hasRoom() {
    return isOpen() && pending.size() < MAX_PENDING;
  }

  private boolean isOpen() {
    return link.isOnline() && room.closed() == null && !room.paused() && !room.playback();
  }

  double roundTrip() {
    return link.roundTrip().toNanos() / 1e6;
  }

  /** This tick is on the player's screen now. */
  void noteDrawn(double tick) {
    picture = new Picture(tick, loop.millis());
  }

  /** Adds an input for the next {@link #send}. Returns null if there is no room for it. */
  synchronized @Nullable Pending add(Data input, double at) {
    byte[] message = link.codec() == Codec.PROTOBUF ? input.asProtobuf() : null;
    byte[] bytes = message != null ? message : input.isAbsent() ? new byte[0] : input.asJson();
    if (bytes.length > MAX_INPUT_BYTES) {
      throw new IllegalArgumentException(
          "an input has at most " + MAX_INPUT_BYTES + " bytes, and this has " + bytes.length);
    }
    if (!hasRoom()) {
      return null;
    }
    Picture last = picture;
    double seen = loop.millis() - last.at() < PICTURE_LIFE ? last.tick() : room.tick();
    Pending added =
        new Pending(ByteString.copyFrom(bytes), message != null, Math.round(256 * seen), at);
    pending.add(added);
    return added;
  }

  /** Sends all pending inputs in a packet, or else those that the connection hasn't carried. */
  synchronized void send() {
    if (!isOpen() || pending.isEmpty() || applied == UNKNOWN) {
      return;
    }
    awaitProgress();
    boolean mayFit = link.packetCapacity() > 0 && endOfRun(0, MAX_PENDING) == pending.size();
    if (mayFit && link.send(message(0, pending.size()), true)) {
      return;
    }
    while (carried < pending.size()) {
      int end = endOfRun(carried, INPUTS_A_MESSAGE);
      if (!link.send(message(carried, end), false)) {
        return;
      }
      carried = end;
    }
  }

  /** Also call this when the room is paused, goes on, or ends. */
  synchronized void resend() {
    stopWaiting();
    carried = 0;
    send();
  }

  synchronized void onState(StateDecoder.Update update) {
    long progress = applied == UNKNOWN ? 0 : update.input() - applied;
    applied = update.input();
    if (progress > 0) {
      pending.subList(0, (int) Math.min(progress, pending.size())).clear();
      carried = (int) Math.max(0, carried - progress);
      stopWaiting();
    }
    // A room that has lost its last steps goes back, and the pending inputs then get lower numbers.
    if (update.isWhole() || progress < 0) {
      resend();
    } else if (!pending.isEmpty()) {
      awaitProgress();
    }
  }

  /** Progress shows only at ticks that sync, so it is given that much longer. */
  private void awaitProgress() {
    if (resend == null) {
      double interval = 1000.0 * room.syncEvery() / room.tickHertz();
      resend = loop.afterMillis(roundTrip() + RESEND_AFTER + interval, this::resend);
    }
  }

  private void stopWaiting() {
    if (resend != null) {
      resend.cancel();
      resend = null;
    }
  }

  /** A message has either JSON or protobuf. */
  private int endOfRun(int from, int longest) {
    int end = from;
    while (end < Math.min(pending.size(), from + longest)
        && pending.get(end).isProtobuf() == pending.get(from).isProtobuf()) {
      end++;
    }
    return end;
  }

  private byte[] message(int from, int to) {
    ByteArrayOutputStream message = new ByteArrayOutputStream(128);
    byte[] id = room.id().getBytes(UTF_8);
    message.write(pending.get(from).isProtobuf() ? Protocol.PROTOBUF_INPUTS : Protocol.JSON_INPUTS);
    message.write(id.length);
    message.writeBytes(id);
    Varints.write(applied + 1 + from, message);
    for (Pending input : pending.subList(from, to)) {
      Varints.write(input.seen(), message);
      Varints.write(input.bytes().size(), message);
      message.writeBytes(input.bytes().toByteArray());
    }
    return message.toByteArray();
  }
}
