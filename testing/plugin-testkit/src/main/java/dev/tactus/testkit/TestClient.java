package dev.tactus.testkit;

import static io.fabric8.zjsonpatch.DiffFlags.OMIT_COPY_OPERATION;
import static io.fabric8.zjsonpatch.DiffFlags.OMIT_MOVE_OPERATION;
import static io.fabric8.zjsonpatch.DiffFlags.OMIT_VALUE_ON_REMOVE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.api.Player;
import dev.tactus.client.StateDecoder;
import dev.tactus.core.badnetwork.BadNetwork;
import dev.tactus.core.badnetwork.NetworkConditions;
import dev.tactus.core.session.Protocol;
import io.fabric8.zjsonpatch.JsonDiff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A client of a {@link TestNode}. It speaks the real JSON envelope, and decodes binary state as the
 * Java client does.
 */
public final class TestClient implements AutoCloseable {
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  private record Envelope(
      int type,
      int action,
      int index,
      @Nullable String room,
      @Nullable String key,
      @Nullable Object data) {}

  private record Wanted(String kind, @Nullable Object options, @Nullable Object join) {}

  private record Welcome(Player player, String resume, List<String> rooms, boolean resync) {}

  private record Push(int type, int action, String room, Supplier<@Nullable JsonNode> data) {}

  final TestNode node;
  private final Map<Integer, Reply> replies = new HashMap<>();
  private final List<Push> pushes = new ArrayList<>();
  private final Map<String, TestRoom> rooms = new HashMap<>();
  private final BadNetwork network;
  private TestConnection connection;
  private @Nullable Welcome welcome;
  private int lastIndex;
  private long lastSeq;
  private int deltas;
  private boolean isOpeningDatagrams;

  TestClient(TestNode node, BadNetwork network) {
    this.node = node;
    this.network = network;
    this.connection = new TestConnection(this, network);
  }

  /** Logs in as a guest, who asks for this version of binary state from now on, or 0 for JSON. */
  TestClient logIn(String name, int deltas) {
    this.deltas = deltas;
    Map<String, Object> login =
        Map.of("method", "guest", "device", "the test device of " + name, "deltas", deltas);
    request(Protocol.SESSION, Protocol.LOGIN, login, Void.class);
    return this;
  }

  /** Sends a request and returns its reply's data. A failure is an {@link AssertionError}. */
  public <T> T request(int type, int action, @Nullable Object data, Class<T> replyType) {
    return request(type, action, data).data(replyType);
  }

  /** Sends a request and returns its answer, moving the clock only as far as that takes. */
  public Reply request(int type, int action, @Nullable Object data) {
    return await(send(type, action, data));
  }

  /** As {@link #request(int, int, Object)}, with an idempotency key. */
  public Reply request(int type, int action, @Nullable Object data, String key) {
    return await(send(type, action, null, key, data));
  }

  /** Queues a request and returns its index. Nothing runs until the node is next stepped. */
  public int send(int type, int action, @Nullable Object data) {
    return send(type, action, null, null, data);
  }

  int send(
      int type, int action, @Nullable String room, @Nullable String key, @Nullable Object data) {
    Envelope envelope = new Envelope(type, action, ++lastIndex, room, key, data);
    connection.link.fromClient(node.values.encode(envelope).json());
    return lastIndex;
  }

  void sendOnConnection(byte[] message) {
    connection.link.fromClient(message);
  }

  boolean trySendInPacket(byte[] message) {
    return connection.trySendInPacket(message);
  }

  NetworkConditions conditions() {
    return network.conditions();
  }

  boolean isInARoom() {
    return rooms.values().stream().anyMatch(TestRoom::isSeated);
  }

  /** Queues a frame just as it is given, whether it is an envelope or not. */
  public void sendRaw(String frame) {
    connection.link.fromClient(frame.getBytes(UTF_8));
  }

  /** Whether the request with this index has been answered, once all that is ready has run. */
  public boolean isAnswered(int index) {
    node.settle();
    return replies.containsKey(index);
  }

  /** Takes the answer with this index, moving the clock only as far as that takes. */
  public Reply await(int index) {
    node.simulation.advanceUntil(
        () -> replies.containsKey(index) || !connection.link.isOpen(), LONGEST_WAIT);
    Reply reply = replies.remove(index);
    if (reply == null) {
      throw new AssertionError(
          connection.link.isOpen() ? "no answer came" : "the connection is closed");
    }
    if (isOpeningDatagrams) {
      isOpeningDatagrams = false;
      connection.awaitDatagrams();
    }
    return reply;
  }

  /** Who this client has logged in as. */
  public Player player() {
    return welcome().player();
  }

  /** The rooms that the last login or resume listed. */
  public List<String> roomsAtLogin() {
    return welcome().rooms();
  }

  private Welcome welcome() {
    if (welcome == null) {
      throw new AssertionError("this client has not logged in");
    }
    return welcome;
  }

  /**
   * Takes the data of the pushes of this type and action that have come since the last call. A
   * frame of binary state counts as the push that it replaces: a whole state, or a patch.
   */
  public <T> List<T> pushes(int type, int action, Class<T> dataType) {
    return pushes(type, action, null, dataType);
  }

  <T> List<T> pushes(int type, int action, @Nullable String room, Class<T> dataType) {
    node.settle();
    Predicate<Push> wanted =
        push ->
            push.type() == type
                && push.action() == action
                && (room == null || push.room().equals(room));
    List<T> taken =
        pushes.stream().filter(wanted).map(push -> node.read(push.data().get(), dataType)).toList();
    pushes.removeIf(wanted);
    return taken;
  }

  /** Joins a public room of this kind, or a new one. A refusal is an {@link AssertionError}. */
  public TestRoom joinOrCreate(String kind) {
    return joinOrCreate(kind, null, null);
  }

  /** As {@link #joinOrCreate(String)}, with the room's options and this player's join data. */
  public TestRoom joinOrCreate(String kind, @Nullable Object options, @Nullable Object join) {
    return enter(Protocol.JOIN_OR_CREATE, new Wanted(kind, options, join));
  }

  /** Makes a public room, and joins it. */
  public TestRoom create(String kind, @Nullable Object options, @Nullable Object join) {
    return enter(Protocol.CREATE, new Wanted(kind, options, join));
  }

  /** Joins the room with this id. */
  public TestRoom join(String id) {
    return enter(Protocol.JOIN, Map.of("room", id));
  }

  /** Watches the room with this id. */
  public TestRoom spectate(String id) {
    return enter(Protocol.JOIN, Map.of("room", id, "spectate", true));
  }

  private TestRoom enter(int action, Object data) {
    return room(request(Protocol.ROOMS, action, data, JsonNode.class).path("room").asText());
  }

  /** This client's view of a room, whether it is in it or not. */
  public TestRoom room(String id) {
    return rooms.computeIfAbsent(id, same -> new TestRoom(this, id));
  }

  /**
   * Makes the server treat this client as one that has fallen behind in reading, or stop doing so.
   */
  public void setCongested(boolean congested) {
    connection.link.congested = congested;
  }

  /**
   * Gives this client another network from now on, as {@link TestNode.Builder#network} describes
   * it. The first bad one moves the clock by the few round trips that its datagrams take to open.
   */
  public void setNetwork(Duration latency, Duration jitter, double loss) {
    network.change(new NetworkConditions(latency, jitter, loss));
    if (welcome != null && !connection.hasAskedForDatagrams()) {
      connection.askForDatagrams();
      connection.awaitDatagrams();
    }
  }

  /** Whether the connection is still open. */
  public boolean isOpen() {
    return connection.link.isOpen();
  }

  /** Resumes the session on a new connection. The old one is left as it is. */
  public Reply resume() {
    connection = new TestConnection(this, network);
    return request(
        Protocol.SESSION,
        Protocol.RESUME,
        Map.of("resume", welcome().resume(), "seq", lastSeq, "deltas", deltas));
  }

  /** Cuts the connection. */
  @Override
  public void close() {
    connection.link.close();
    node.settle();
  }

  /** The connection dies, and the server doesn't notice. */
  void sever() {
    connection.link.sever();
  }

  void receive(StateDecoder.Update update) {
    JsonNode before = room(update.room()).show(update);
    Supplier<@Nullable JsonNode> data =
        () -> {
          ObjectNode fields = JsonNodeFactory.instance.objectNode().put("tick", update.tick());
          return update.isWhole()
              ? fields.set("state", update.state())
              : fields.set(
                  "patch",
                  JsonDiff.asJson(
                      before,
                      update.state(),
                      EnumSet.of(OMIT_MOVE_OPERATION, OMIT_COPY_OPERATION, OMIT_VALUE_ON_REMOVE)));
        };
    int action = update.isWhole() ? Protocol.STATE : Protocol.PATCH;
    pushes.add(new Push(Protocol.ROOMS, action, update.room(), data));
  }

  void receive(JsonNode envelope) {
    int type = envelope.path("type").asInt();
    int action = envelope.path("action").asInt();
    if (envelope.has("code")) {
      Reply reply = new Reply(envelope, node.values);
      replies.put(envelope.path("index").asInt(), reply);
      if (type == Protocol.SESSION && envelope.path("data").has("resume")) {
        welcome = reply.data(Welcome.class);
        lastSeq = action == Protocol.LOGIN || welcome.resync() ? 0 : lastSeq;
        connection.askForDatagrams();
        isOpeningDatagrams = true;
      }
      return;
    }
    lastSeq = envelope.path("seq").asLong(lastSeq);
    pushes.add(new Push(type, action, envelope.path("room").asText(), () -> envelope.get("data")));
    if (type == Protocol.ROOMS) {
      room(envelope.path("room").asText()).receive(action, envelope.path("data").deepCopy());
    }
    if (type == Protocol.ROOMS && action == Protocol.CLOSED) {
      // A real client's next heartbeat does this, so that the result isn't sent again.
      Map<String, Object> ping =
          Map.of("type", Protocol.SESSION, "action", Protocol.PING, "data", Map.of("seq", lastSeq));
      connection.link.fromClient(node.values.encode(ping).json());
    }
  }
}
