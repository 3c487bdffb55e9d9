package dev.tactus.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.boot.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Players in the node's own process who log in, fill rooms, and send ten inputs a second each. */
public final class RoomLoad implements AutoCloseable {
  private static final int AT_ONCE = 200;
  private static final int SLICES = 20;
  private static final int SLICE_MILLIS = 5;

  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread daemon = new Thread(work, "players");
            daemon.setDaemon(true);
            return daemon;
          });
  private volatile boolean closed;
  private final List<MemoryPlayer> players = new ArrayList<>();
  private final LongAdder pushes = new LongAdder();
  private final SplittableRandom random = new SplittableRandom(1);
  private volatile @Nullable String failure;
  private int slice;

  public RoomLoad(Node node, int count) throws IOException, InterruptedException {
    for (int i = 0; i < count; i++) {
      players.add(new MemoryPlayer(node, thread, pushes, reply -> failure = reply));
    }
    askAll(1001, 2, Wire::guestLogin);
  }

  /** Seats everyone, and has each send one of these inputs at random until the close. */
  public void play(String kind, int action, List<String> inputs)
      throws IOException, InterruptedException {
    askAll(1002, 1, i -> "{\"kind\":\"" + kind + "\"}");
    List<byte[]> frames =
        inputs.stream()
            .map(data -> "{\"type\":1003,\"action\":" + action + ",\"data\":" + data + "}")
            .map(frame -> frame.getBytes(UTF_8))
            .toList();
    thread.scheduleAtFixedRate(() -> sendSlice(frames), 0, SLICE_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void sendSlice(List<byte[]> frames) {
    for (int i = slice++ % SLICES; !closed && i < players.size(); i += SLICES) {
      players.get(i).say(frames.get(random.nextInt(frames.size())));
    }
  }

  private void askAll(int type, int action, IntFunction<String> data)
      throws IOException, InterruptedException {
    for (int i = 0; i < players.size() + AT_ONCE; i++) {
      if (i < players.size()) {
        players.get(i).ask(type, action, data.apply(i));
      }
      if (i >= AT_ONCE) {
        players.get(i - AT_ONCE).awaitReply();
      }
    }
    pushes();
  }

  /** The pushes so far. Throws if any request has failed. */
  public long pushes() throws IOException {
    if (failure != null) {
      throw new IOException("a player got " + failure);
    }
    return pushes.sum();
  }

  /** Ends the inputs. The connections stay, for the node to close. */
  @Override
  public void close() {
    closed = true;
  }
}
