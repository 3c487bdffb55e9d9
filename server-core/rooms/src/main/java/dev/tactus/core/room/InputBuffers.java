package dev.tactus.core.room;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.PlayerInputs;
import dev.tactus.core.session.NumberedInputs;
import dev.tactus.core.session.Presence;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.PushTarget;
import dev.tactus.core.state.Viewers;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.RawData;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The numbered inputs that wait for their tick. None is part of the match until it is taken, since
 * its client sends it again after a crash or a move.
 */
final class InputBuffers {
  private static final int MOST_WAITING = 128;

  // Beyond its round trip, a client may be behind by as much as it needs to interpolate.
  private static final int INTERPOLATION_SYNCS = 3;
  private static final int INTERPOLATION_MILLIS = 100;

  /** {@code seen} is the time that the player was seeing. */
  private record Waiting(long number, long seen, RawData data) {}

  private static final class Buffer {
    final long attachment;
    final InputSender sender;
    final Queue<Waiting> inputs = new ArrayDeque<>();

    /** Those that have come since the last step, whose times are still only claims. */
    final List<Waiting> arrivals = new ArrayList<>();

    long believedLag;
    long lastSeen;
    long lastArrivalTick = Long.MAX_VALUE;

    Buffer(long attachment, InputSender sender) {
      this.attachment = attachment;
      this.sender = sender;
    }

    int size() {
      return inputs.size() + arrivals.size();
    }

    /**
     * Limits each arrival's claim. After a stall, inputs come all at once, and each is late by as
     * many ticks as there are inputs behind it.
     */
    void judgeArrivals(long tick) {
      long silence = Math.max(0, tick - lastArrivalTick - 1);
      long now = tick * NumberedInputs.TICK;
      for (int i = 0; i < arrivals.size(); i++) {
        Waiting claim = arrivals.get(i);
        long lateness = Math.min(silence, arrivals.size() - 1L - i) * NumberedInputs.TICK;
        // A screen never goes back, so a client can't pick the moment that suits its shot.
        long earliest = Math.max(now - believedLag - lateness, lastSeen);
        lastSeen = Math.min(now, Math.max(claim.seen(), earliest));
        inputs.add(new Waiting(claim.number(), lastSeen, claim.data()));
        lastArrivalTick = tick;
      }
      arrivals.clear();
    }
  }

  private final Map<Player, Buffer> buffers = new LinkedHashMap<>(0);
  private final String room;
  private final Presence presence;
  private final Viewers viewers;

  InputBuffers(String room, Presence presence, Viewers viewers) {
    this.room = room;
    this.presence = presence;
    this.viewers = viewers;
  }

  /** Skips the inputs that it has had, and drops those after a gap or past the limit. */
  void add(Player player, NumberedInputs run, Match match) {
    PushTarget session = presence.find(player);
    long applied = match.inputs.lastOf(player);
    if (session == null) {
      return;
    }
    if (applied < 0) {
      if (viewers.has(player, false)) {
        refuse(player, Match.noSeat());
      }
      return;
    }
    if (!match.inputs.hasHandler()) {
      refuse(player, new TactusException(404, "no_route", "This room has no handler for inputs."));
      return;
    }
    Buffer buffer = bufferOf(session, applied);
    buffer.believedLag = believedLag(session, match.kind().rules());
    long next = applied + 1 + buffer.size();
    for (long i = next - run.first();
        i >= 0 && i < run.entries().size() && buffer.size() < MOST_WAITING;
        i++) {
      NumberedInputs.Entry entry = run.entries().get((int) i);
      buffer.arrivals.add(new Waiting(run.first() + i, entry.seen(), entry.data()));
    }
  }

  /**
   * A page that has been reloaded gives the waiting inputs' numbers to new ones, so it starts with
   * none.
   */
  private Buffer bufferOf(PushTarget session, long applied) {
    Player player = session.player();
    Buffer buffer = buffers.get(player);
    if (buffer == null || buffer.attachment != session.attachment() || !follows(buffer, applied)) {
      buffer = new Buffer(session.attachment(), (data, failure) -> refuse(player, failure));
      buffers.put(player, buffer);
    }
    return buffer;
  }

  /** False if the inputs were for a seat that has ended. */
  private static boolean follows(Buffer buffer, long applied) {
    return applied >= 0
        && (buffer.inputs.isEmpty() || buffer.inputs.element().number() == applied + 1);
  }

  private static long believedLag(PushTarget session, RoomType.Definition rules) {
    return PlayerInputs.ticksOf(
            (long) session.roundTripMillis() + INTERPOLATION_MILLIS, rules.tickHertz())
        + (long) INTERPOLATION_SYNCS * rules.syncEvery() * NumberedInputs.TICK;
  }

  /** The batch of the match's next step, with one input of each player who has any. */
  RoomInbox.Batch addNextTo(RoomInbox.Batch batch, Match match) {
    if (buffers.isEmpty()) {
      return batch;
    }
    buffers
        .entrySet()
        .removeIf(seat -> !follows(seat.getValue(), match.inputs.lastOf(seat.getKey())));
    RoomInbox.Batch all =
        new RoomInbox.Batch(new ArrayList<>(batch.inputs()), new ArrayList<>(batch.senders()));
    long time = (match.tick() + 1) * NumberedInputs.TICK;
    buffers.forEach(
        (player, buffer) -> {
          buffer.judgeArrivals(match.tick());
          Waiting input = buffer.inputs.poll();
          if (input != null) {
            int lag = (int) Math.min(Integer.MAX_VALUE, time - input.seen());
            all.inputs().add(Inputs.numbered(player, input.number(), input.data(), lag));
            all.senders().add(buffer.sender);
          }
        });
    return all;
  }

  int waiting(Player player) {
    Buffer buffer = buffers.get(player);
    return buffer == null ? 0 : buffer.inputs.size();
  }

  /** A failure of the node's isn't told, since the client sends that input again. */
  private void refuse(Player player, @Nullable TactusException failure) {
    if (failure != null && failure.code() <= 500) {
      String data =
          JsonNodeFactory.instance
              .objectNode()
              .put("code", failure.code())
              .put("reason", failure.reason())
              .put("msg", failure.getMessage())
              .toString();
      viewers.push(
          List.of(player),
          new PushMessage(
              Protocol.ROOMS, Protocol.INPUT_REFUSED, room, new Json(data.getBytes(UTF_8))),
          true);
    }
  }
}
