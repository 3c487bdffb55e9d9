package dev.tactus.testkit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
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
  private @Nullable JsonNode state;
  private @Nullable JsonNode closedPush;
  private boolean isPaused;

  TestRoom(TestClient client, String id) {
    this.client = client;
    this.id = id;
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

  /** Takes the data of this room's pushes of this action that have come since the last call. */
  public <T> List<T> pushes(int action, Class<T> dataType) {
    return client.pushes(Protocol.IN_ROOM, action, id, dataType);
  }

  /** The state, as the client has rebuilt it. If none has come yet, it waits for a tick. */
  public <T> T state(Class<T> type) {
    client.node.simulation.advanceUntil(() -> state != null, Duration.ofSeconds(1));
    if (state == null) {
      throw new AssertionError("no state has come");
    }
    return client.node.read(state, type);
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
    return client.request(Protocol.ROOMS, Protocol.LEAVE, Map.of("room", id));
  }

  /** Returns the state that this one replaces. */
  @Nullable JsonNode show(JsonNode next, boolean isWhole) {
    JsonNode before = state;
    state = next;
    if (isWhole) {
      closedPush = null;
    }
    return before;
  }

  void receive(int action, JsonNode data) {
    switch (action) {
      case Protocol.STATE -> show(data.get("state"), true);
      case Protocol.PATCH -> show(JsonPatch.apply(data.get("patch"), requireNonNull(state)), false);
      case Protocol.CLOSED -> closedPush = data;
      case Protocol.PAUSED -> isPaused = data.path("paused").asBoolean();
      default -> {}
    }
  }
}
