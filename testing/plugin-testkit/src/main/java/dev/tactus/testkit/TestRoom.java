package dev.tactus.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.StateDecoder;
import dev.tactus.core.session.Protocol;
import io.fabric8.zjsonpatch.JsonPatch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One {@link TestClient}'s view of a room. A room that ticks takes its inputs at the next tick. */
public final class TestRoom {
  private final TestClient client;
  private final String id;
  private final PendingInputs inputs;
  private @Nullable JsonNode state;
  private long tick;
  private @Nullable JsonNode closedPush;
  private boolean isPaused;
  private boolean isSeated;

  TestRoom(TestClient client, String id) {
    this.client = client;
    this.id = id;
    this.inputs = new PendingInputs(client, id);
  }

  /** The room's id. */
  public String id() {
    return id;
  }

  /** Sends a message and returns its answer, moving the clock only as far as that takes. */
  public Reply request(int action, @Nullable Object data) {
    return client.await(send(action, data));
  }

  /** As {@link #request(int, Object)}, with an idempotency key. */
  public Reply request(int action, @Nullable Object data, String key) {
    return client.await(client.send(Protocol.IN_ROOM, action, id, key, data));
  }

  /** Sends a message and returns its answer's data. A failure is an {@link AssertionError}. */
  public <T> T request(int action, @Nullable Object data, Class<T> replyType) {
    return request(action, data).data(replyType);
  }

  /** Queues a message and returns its index, for {@link TestClient#await}. */
  public int send(int action, @Nullable Object data) {
    return client.send(Protocol.IN_ROOM, action, id, null, data);
  }

  /**
   * Queues a numbered input, from a player who sees the last state that has come, and returns its
   * number. It is sent again until a state includes it. Before the first state, this waits for one.
   */
  public long input(@Nullable Object data) {
    awaitFirstState();
    return input(data, (double) tick);
  }

  /** As {@link #input(Object)}, from a player who sees this tick, which may have a fraction. */
  public long input(@Nullable Object data, double seenTick) {
    awaitFirstState();
    return inputs.add(
        client.node.values.encode(requireNonNullElse(data, Map.of())).json(), seenTick);
  }

  /** The number of the last input that the state includes; 0 before the first. */
  public long lastInput() {
    client.node.settle();
    return inputs.applied();
  }

  /** The tick of the state; 0 before the first. */
  public long tick() {
    client.node.settle();
    return tick;
  }

  /** Takes the data of this room's pushes of this action that have come since the last call. */
  public <T> List<T> pushes(int action, Class<T> dataType) {
    return client.pushes(Protocol.IN_ROOM, action, id, dataType);
  }

  /** The state, as the client has rebuilt it. If none has come yet, it waits for a tick. */
  public <T> T state(Class<T> type) {
    client.node.settle();
    awaitFirstState();
    return client.node.read(state, type);
  }

  private void awaitFirstState() {
    if (state == null) {
      Duration limit = Duration.ofSeconds(client.conditions().isPerfect() ? 1 : 60);
      client.node.simulation.advanceUntil(() -> state != null, limit);
    }
    if (state == null) {
      throw new AssertionError("no state has come");
    }
  }

  /** Why the room was closed, or this player's seat taken; empty until then. */
  public Optional<String> closedReason() {
    client.node.settle();
    return Optional.ofNullable(closedPush).map(data -> data.path("reason").asText());
  }

  /** Whether this player was last told that the match is paused. */
  public boolean isPaused() {
    client.node.settle();
    return isPaused;
  }

  /** What the room finished with. */
  public <T> T outcome(Class<T> type) {
    client.node.settle();
    if (closedPush == null || !closedPush.has("outcome")) {
      throw new AssertionError("the room has not finished with an outcome");
    }
    return client.node.read(closedPush.get("outcome"), type);
  }

  /** Gives up the seat, or stops watching. */
  public Reply leave() {
    Reply reply = client.request(Protocol.ROOMS, Protocol.LEAVE, Map.of("room", id));
    endSeat();
    return reply;
  }

  /** Whether the player has had a state, and has the seat still. */
  boolean isSeated() {
    return isSeated;
  }

  private void endSeat() {
    isSeated = false;
    inputs.clear();
  }

  /** Returns the state that this one replaces. */
  @Nullable JsonNode show(StateDecoder.Update update) {
    JsonNode before = state;
    state = update.state();
    tick = update.tick();
    if (update.isWhole()) {
      closedPush = null;
      isSeated = true;
    }
    inputs.onState(update.input(), update.isWhole());
    return before;
  }

  void receive(int action, JsonNode data) {
    switch (action) {
      case Protocol.STATE -> show(StateDecoder.Update.ofPush(id, data, data.get("state")));
      case Protocol.PATCH ->
          show(
              StateDecoder.Update.ofPush(
                  id, data, JsonPatch.apply(data.get("patch"), requireNonNull(state))));
      case Protocol.CLOSED -> {
        closedPush = data;
        endSeat();
      }
      case Protocol.PAUSED -> {
        isPaused = data.path("paused").asBoolean();
        inputs.sendAgain();
      }
      default -> {}
    }
  }
}
