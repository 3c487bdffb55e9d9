package dev.tactus.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a datagram channel open for one login on one connection. It reports no failure, since the
 * connection carries everything meanwhile.
 */
final class Datagrams implements DatagramPath.Events {
  private static final System.Logger LOG = System.getLogger(Client.class.getName());
  private static final Duration FIRST_WAIT = Duration.ofSeconds(2);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  private record Open(DatagramPath path, ClientChannel channel, long since) {}

  private final Loop loop;
  private final Supplier<CompletionStage<Data>> tickets;
  private final DatagramPath.Opener paths;
  private final ClientChannel.Owner owner;
  private final Backoff backoff = new Backoff(FIRST_WAIT, LONGEST_WAIT);
  private Loop.Timer retry = Loop.Timer.NONE;
  private volatile @Nullable Open open;
  private boolean isClosed;

  /** The stages of {@code tickets} complete on the loop. */
  Datagrams(
      Loop loop,
      Supplier<CompletionStage<Data>> tickets,
      DatagramPath.Opener paths,
      ClientChannel.Owner owner) {
    this.loop = loop;
    this.tickets = tickets;
    this.paths = paths;
    this.owner = owner;
  }

  void start() {
    tickets
        .get()
        .thenAccept(this::open)
        .exceptionally(
            failure -> {
              LOG.log(System.Logger.Level.DEBUG, "No datagram channel could be opened", failure);
              retryLater();
              return null;
            });
  }

  private void open(Data ticket) {
    if (isClosed) {
      return;
    }
    try {
      DatagramPath path = paths.open(ticket, this);
      ClientChannel channel = new ClientChannel(loop, path, owner, this::onSilence);
      open = new Open(path, channel, loop.nanos());
      channel.ping();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void onPacket(ByteBuffer packet) {
    requireNonNull(open).channel().receive(packet);
  }

  @Override
  public void onAddressProved() {
    requireNonNull(open).channel().ping();
  }

  private void onSilence() {
    // A path that fails soon after each opening would otherwise stall the game again and again.
    if (loop.nanos() - requireNonNull(open).since() > LONGEST_WAIT.toNanos()) {
      backoff.reset();
    }
    closeChannel();
    retryLater();
  }

  private void retryLater() {
    if (!isClosed) {
      retry = loop.after(backoff.next(), this::start);
    }
  }

  /** The channel, whether or not datagrams flow on it; null between two. Safe on any thread. */
  @Nullable ClientChannel channel() {
    Open current = open;
    return current == null ? null : current.channel();
  }

  void close() {
    isClosed = true;
    retry.cancel();
    closeChannel();
  }

  private void closeChannel() {
    Open current = open;
    open = null;
    if (current != null) {
      current.channel().close();
      current.path().close();
    }
  }
}
