package dev.tactus.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Players on TCP connections who sit in rooms, read all, and send ten inputs a second each. */
public final class SocketPlayers implements AutoCloseable {
  private static final int SLICES = 20;
  private static final long SLICE_NANOS = 5_000_000;
  private static final int AT_ONCE = 100;
  private static final String PATCH = "\"type\":1002,\"action\":101";

  private final Selector selector = Selector.open();
  private final List<SocketChannel> players = new ArrayList<>();
  private final List<Inbox> inboxes = new ArrayList<>();
  private final List<byte[]> inputs;
  private final Thread thread = new Thread(this::play, "players");
  private final LongAdder pushes = new LongAdder();
  private final LongAdder inputsSent = new LongAdder();
  private volatile @Nullable String failure;
  private volatile boolean sending;
  private int replies;

  public SocketPlayers(int port, int count, String kind, int action, List<String> inputs)
      throws IOException {
    this.inputs =
        inputs.stream()
            .map(
                data ->
                    Wire.frame("{\"type\":1003,\"action\":" + action + ",\"data\":" + data + "}"))
            .toList();
    for (int i = 0; i < count; i++) {
      SocketChannel player = SocketChannel.open(Wire.loopback(port));
      players.add(player);
      player.socket().setTcpNoDelay(true);
      player.write(request(1001, 2, Wire.guestLogin(i)));
      player.write(request(1002, 1, "{\"kind\":\"" + kind + "\"}"));
      inboxes.add(new Inbox());
      player.configureBlocking(false).register(selector, SelectionKey.OP_READ, inboxes.get(i));
      awaitReplies(2 * (i + 1 - AT_ONCE));
    }
    awaitReplies(2 * count);
    thread.setDaemon(true);
    thread.start();
  }

  private void awaitReplies(int count) throws IOException {
    while (replies < count) {
      if (selector.select(this::read, Wire.PATIENCE_MILLIS) == 0) {
        throw new IOException("a player's request went unanswered");
      }
    }
  }

  private static ByteBuffer request(int type, int action, String data) {
    return ByteBuffer.wrap(
        Wire.frame(
            "{\"type\":%d,\"action\":%d,\"index\":1,\"data\":%s}".formatted(type, action, data)));
  }

  /** At first, they only read. */
  public void setSending(boolean on) {
    sending = on;
  }

  /** The inputs so far. They lag if the machine is too busy for the players. */
  public long inputsSent() {
    return inputsSent.sum();
  }

  /** Has each give up their seat. A player whose connection merely closes keeps it for a while. */
  public void logOut() throws IOException {
    sending = false;
    for (SocketChannel player : players) {
      player.write(request(1001, 4, "{}"));
    }
  }

  private void play() {
    SplittableRandom random = new SplittableRandom(1);
    long began = System.nanoTime();
    try {
      for (long slice = 0; !thread.isInterrupted(); slice++) {
        for (int i = (int) (slice % SLICES); sending && i < players.size(); i += SLICES) {
          players.get(i).write(ByteBuffer.wrap(inputs.get(random.nextInt(inputs.size()))));
          inputsSent.increment();
        }
        selector.selectNow(this::read);
        TimeUnit.NANOSECONDS.sleep(began + (slice + 1) * SLICE_NANOS - System.nanoTime());
      }
    } catch (IOException | UncheckedIOException | InterruptedException ended) {
      failure = ended.toString();
    }
  }

  private void read(SelectionKey key) {
    Inbox inbox = (Inbox) key.attachment();
    ByteBuffer unread = inbox.unread;
    try {
      if (((SocketChannel) key.channel()).read(unread) < 0) {
        throw new EOFException("the node closed a connection");
      }
    } catch (IOException broken) {
      throw new UncheckedIOException(broken);
    }
    unread.flip();
    while (unread.remaining() >= Wire.HEAD_BYTES
        && unread.remaining() >= Wire.HEAD_BYTES + unread.getInt(unread.position())) {
      int length = unread.getInt();
      if (unread.get(unread.position()) == Wire.STATE_FRAME) {
        onState(inbox);
      } else {
        ByteBuffer head = unread.slice(unread.position(), Math.min(length, 80));
        onEnvelope(inbox, UTF_8.decode(head).toString());
      }
      unread.position(unread.position() + length);
    }
    unread.compact();
  }

  private void onState(Inbox inbox) {
    pushes.increment();
    inbox.onPatch();
  }

  /** A node of 0.1.0 sends its patches in envelopes. */
  private void onEnvelope(Inbox inbox, String head) {
    if (head.contains(PATCH)) {
      onState(inbox);
    } else if (!head.contains("\"code\":")) {
      pushes.increment();
    } else {
      if (!head.contains("\"code\":200")) {
        failure = head;
      }
      replies++;
    }
  }

  /**
   * Waits until every player has had another patch, and gives each one's longest wait since the
   * last call, in milliseconds.
   */
  public List<Double> takeLongestWaits() throws IOException, InterruptedException {
    long began = System.nanoTime();
    while (!inboxes.stream().allMatch(inbox -> inbox.hasPatchSince(began))) {
      if (System.nanoTime() - began > TimeUnit.MINUTES.toNanos(1)) {
        throw new IOException("a room never played again");
      }
      Thread.sleep(50);
    }
    return inboxes.stream().map(Inbox::takeLongestWait).toList();
  }

  /** The pushes so far. Throws if any request has failed. */
  public long pushes() throws IOException {
    if (failure != null) {
      throw new IOException("a player got " + failure);
    }
    return pushes.sum();
  }

  @Override
  public void close() throws IOException {
    thread.interrupt();
    for (SocketChannel player : players) {
      player.close();
    }
    selector.close();
  }
}
