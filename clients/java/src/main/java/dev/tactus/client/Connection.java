package dev.tactus.client;

import static java.util.Objects.requireNonNull;

import dev.tactus.packets.Packets;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A client's line to its server, across sockets: it connects, and reconnects for a session. */
final class Connection implements Transport.Events {
  /** What the line is for. */
  interface Owner {
    /** Whether a lost socket is worth replacing unasked. */
    boolean hasSession();

    /** A socket is open. Requests wait until the owner calls {@link #goOnline}. */
    void onOpen();

    void onPush(Incoming push);

    void onState(StateDecoder.Update update);

    boolean isInTickingRoom();

    /** A socket has ended, and all that depended on it has failed. */
    void onOffline();

    void onClosed(ClientException why);
  }

  /** A bad message within this time of the last is taken to be the same fault. */
  private static final Duration FAULT_MEMORY = Duration.ofMinutes(1);

  final Listeners<Status> statusListeners = new Listeners<>();
  final Listeners<ClientException> errorListeners = new Listeners<>();

  private final Loop loop;
  private final Dialer dialer;
  private final Owner owner;
  private final Codec codec;
  private final Duration silenceTimeout;
  private final Duration giveUpAfter;
  private final Backoff backoff;

  /** A resume resets the other backoff, and succeeds even if the fault then comes again. */
  private final Backoff faultBackoff;

  private final Requests requests;
  private StateDecoder states = new StateDecoder();
  private long lastBadMessageAt;
  private boolean isEndingForBadMessage;
  private volatile Status status = Status.CONNECTING;
  private @Nullable Transport transport;
  private volatile @Nullable Datagrams datagrams;
  private Loop.Timer retry = Loop.Timer.NONE;
  private Loop.Timer patience = Loop.Timer.NONE;
  private String lastFault = "";
  private long framesHeard;

  Connection(Loop loop, Dialer dialer, Options options, Owner owner) {
    this.loop = loop;
    this.dialer = dialer;
    this.owner = owner;
    this.codec = options.codec;
    this.silenceTimeout = options.silenceTimeout;
    this.giveUpAfter = options.giveUpAfter;
    this.backoff = new Backoff(options.firstBackoff, options.maxBackoff);
    this.faultBackoff = new Backoff(options.firstBackoff, options.maxBackoff);
    this.requests = new Requests(loop, options, dialer.maxFrameBytes());
  }

  /** Safe on any thread, as are the two below. */
  Status status() {
    return status;
  }

  <T> CompletableFuture<T> request(Outgoing message, Function<Data, T> onReply) {
    Request.Kind kind = message.key() == null ? Request.Kind.PLAIN : Request.Kind.KEYED;
    Request<T> request = requests.make(message, kind, onReply);
    tryQueue(request);
    return request.result;
  }

  /** Refuses while reconnecting: by the end of that, an input is stale. */
  boolean send(Outgoing message) {
    Status now = status;
    return (now == Status.ONLINE || now == Status.CONNECTING)
        && tryQueue(requests.make(message, Request.Kind.ONE_WAY, reply -> reply));
  }

  private boolean tryQueue(Request<?> request) {
    if (request.result.isDone()) {
      return false;
    }
    loop.execute(
        () -> {
          requests.add(request, status == Status.ONLINE ? transport : null);
          if (status == Status.CLOSED) {
            requests.failAll(closed());
          } else if (status == Status.CONNECTING && transport == null) {
            dial();
          }
        });
    return true;
  }

  /** Sends a request of the client's own on the open socket, ahead of those that wait. */
  CompletableFuture<Data> control(int action, Object data) {
    Outgoing message = Outgoing.of(Protocol.SESSION, action, data);
    Request<Data> request = requests.make(message, Request.Kind.CONTROL, reply -> reply);
    if (!request.result.isDone()) {
      requests.add(request, transport);
    }
    return request.result;
  }

  /** Keeps a datagram channel open, until this login or this socket ends. */
  void openDatagrams() {
    Datagrams opened =
        new Datagrams(
            loop,
            () -> control(Protocol.OPEN_DATAGRAMS, Map.of("transport", Protocol.UDP)),
            dialer.paths(),
            new ChannelOwner());
    datagrams = opened;
    opened.start();
  }

  void closeDatagrams() {
    Datagrams old = datagrams;
    datagrams = null;
    if (old != null) {
      old.close();
    }
  }

  /** Null unless datagrams flow. Safe on any thread, as is the one below. */
  @Nullable ClientChannel flowingChannel() {
    ClientChannel channel = channel();
    return channel != null && channel.isFlowing() ? channel : null;
  }

  String transportInUse() {
    return flowingChannel() == null ? dialer.transport() : Protocol.UDP;
  }

  private @Nullable ClientChannel channel() {
    Datagrams current = datagrams;
    return current == null ? null : current.channel();
  }

  /** The longest message that a packet takes now: 0 unless datagrams flow. */
  int packetCapacity() {
    return flowingChannel() == null ? 0 : Packets.MAX_MESSAGE_BYTES;
  }

  /**
   * Sends a binary message once, in a packet or else on the socket. Returns false, and sends
   * nothing, if it is over the {@link #packetCapacity}, or the socket is offline or congested.
   */
  boolean sendBinary(byte[] message, boolean inPacket) {
    if (inPacket) {
      ClientChannel flowing = flowingChannel();
      if (flowing == null || message.length > Packets.MAX_MESSAGE_BYTES) {
        return false;
      }
      flowing.send(message);
      return true;
    }
    if (status != Status.ONLINE || transport == null) {
      return false;
    }
    boolean hasRoom = transport.hasRoomFor(message);
    if (hasRoom) {
      transport.send(message);
    }
    return hasRoom;
  }

  long framesHeard() {
    return framesHeard;
  }

  private void dial() {
    transport = dialer.transports().apply(this);
    transport.open(silenceTimeout);
  }

  @Override
  public void onOpen() {
    owner.onOpen();
  }

  void goOnline() {
    backoff.reset();
    patience.cancel();
    setStatus(Status.ONLINE);
    requests.sendWaiting(requireNonNull(transport));
  }

  @Override
  public void onFrame(byte[] frame) {
    framesHeard++;
    if (StateDecoder.isStateFrame(frame)) {
      onState(frame);
      states.takeAcknowledgements().forEach(message -> sendBinary(message, false));
      return;
    }
    Incoming envelope = decode(frame);
    if (envelope == null) {
      return;
    }
    if (envelope.isPush()) {
      owner.onPush(envelope);
    } else if (envelope.index() != 0) {
      requests.settle(envelope);
      ClientChannel channel = channel();
      if (channel != null) {
        channel.wake(); // The reply may have seated the player in a room that ticks.
      }
    } else if (!envelope.isReply()) {
      errorListeners.tell(envelope.failure());
    }
  }

  private @Nullable Incoming decode(byte[] frame) {
    try {
      return codec.decode(frame);
    } catch (IOException broken) {
      onBadMessage(
          "what it sent is no " + codec + " envelope; check the listener's codec and framing");
      return null;
    }
  }

  private void onState(byte[] frame) {
    StateDecoder.Update update;
    try {
      update = states.read(frame);
    } catch (IllegalArgumentException bad) {
      onBadMessage("it sent a bad state frame: " + bad.getMessage());
      return;
    }
    if (update != null) {
      owner.onState(update);
    }
  }

  void forgetState(String room) {
    states.forget(room);
  }

  /** Gives up on the socket, since a resume brings each room's whole state. */
  @Override
  public void onBadMessage(String cause) {
    if (loop.nanos() - lastBadMessageAt > FAULT_MEMORY.toNanos()) {
      faultBackoff.reset();
    }
    lastBadMessageAt = loop.nanos();
    errorListeners.tell(new ClientException(502, "bad_push", dialer.name() + ": " + cause));
    isEndingForBadMessage = true;
    drop(cause);
    isEndingForBadMessage = false;
  }

  /** Gives up on the socket, if there is one, as if it had been cut. */
  void drop(String cause) {
    if (transport != null) {
      transport.abort(cause);
    }
  }

  @Override
  public void onEnd(String cause) {
    closeDatagrams();
    transport = null;
    states = new StateDecoder();
    lastFault = dialer.name() + ": " + cause;
    ClientException why = new ClientException(503, "disconnected", lastFault);
    if (owner.hasSession()) {
      if (status == Status.ONLINE) {
        patience = loop.after(giveUpAfter, this::giveUp);
      }
      retry = loop.after((isEndingForBadMessage ? faultBackoff : backoff).next(), this::dial);
      setStatus(Status.RECONNECTING);
      requests.onConnectionLost(why);
    } else {
      setStatus(Status.CONNECTING);
      requests.failAll(why);
    }
    owner.onOffline();
  }

  private void giveUp() {
    fail(new ClientException(503, "unreachable", "The session didn't come back. " + lastFault));
  }

  /** Closes for a reason that the error listeners, and all that is pending, are told. */
  void fail(ClientException why) {
    errorListeners.tell(why);
    close(why);
  }

  void close() {
    close(closed());
  }

  void close(ClientException why) {
    if (status == Status.CLOSED) {
      return;
    }
    retry.cancel();
    patience.cancel();
    closeDatagrams();
    if (transport != null) {
      transport.close();
      transport = null;
    }
    setStatus(Status.CLOSED);
    requests.failAll(why);
    owner.onClosed(why);
  }

  private static ClientException closed() {
    return new ClientException(503, "closed", "The client is closed.");
  }

  private void setStatus(Status next) {
    if (status != next) {
      status = next;
      statusListeners.tell(next);
    }
  }

  private final class ChannelOwner implements ClientChannel.Owner {
    @Override
    public void onState(byte[] message) {
      Connection.this.onState(message);
    }

    @Override
    public void onTransientPush(byte[] envelope) {
      Incoming push = decode(envelope);
      if (push != null) {
        owner.onPush(push);
      }
    }

    @Override
    public List<byte[]> takeAcknowledgements() {
      return states.takeAcknowledgements();
    }

    @Override
    public boolean isInTickingRoom() {
      return owner.isInTickingRoom();
    }
  }
}
