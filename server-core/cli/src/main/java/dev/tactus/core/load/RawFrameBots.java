package dev.tactus.core.load;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.core.net.PackFraming;
import dev.tactus.spi.wire.Framer;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a foreign record's data as {@code pack} frames. Nothing is known of the replies, so they
 * are read and dropped, and a message counts as done once it is written.
 */
final class RawFrameBots implements BotGroup {
  private final Target target;
  private final LoadCounters counters;
  private final Framer framer;

  /** Each write is chained to this, since a channel allows only one at a time. */
  private CompletableFuture<AsynchronousSocketChannel> lastWrite = new CompletableFuture<>();

  private volatile @Nullable AsynchronousSocketChannel latest;

  RawFrameBots(Target target, LoadCounters counters) {
    this.target = target;
    this.counters = counters;
    this.framer = PackFraming.forClient(target.packFlag());
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public CompletableFuture<?> connect(int part) {
    lastWrite = dial();
    return lastWrite;
  }

  private CompletableFuture<AsynchronousSocketChannel> dial() {
    InetSocketAddress address =
        new InetSocketAddress(target.address().getHost(), target.address().getPort());
    if (address.isUnresolved()) {
      return failedFuture(new IOException("unknown host"));
    }
    try {
      AsynchronousSocketChannel channel = AsynchronousSocketChannel.open();
      latest = channel;
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      CompletableFuture<Void> connected = new CompletableFuture<>();
      channel.connect(
          address, connected, handler(connected::complete, connected::completeExceptionally));
      return connected
          .orTimeout(LoadRun.TIMEOUT.toSeconds(), TimeUnit.SECONDS)
          .thenApply(
              done -> {
                drain(channel, ByteBuffer.allocate(8192));
                return channel;
              });
    } catch (IOException failure) {
      return failedFuture(failure);
    }
  }

  private static void drain(AsynchronousSocketChannel channel, ByteBuffer buffer) {
    Consumer<Integer> onRead =
        count -> {
          if (count < 0) {
            close(channel);
          } else {
            drain(channel, buffer);
          }
        };
    channel.read(buffer.clear(), buffer, handler(onRead, failure -> close(channel)));
  }

  @Override
  public void perform(BotAction action, long due) {
    if (counters.begin()) {
      lastWrite =
          lastWrite.thenCompose(
              channel -> write(channel, action.data()).thenApply(done -> channel));
      counters.await(lastWrite, due);
    }
  }

  private CompletableFuture<Boolean> write(AsynchronousSocketChannel channel, ByteString data) {
    ByteArrayOutputStream frame = new ByteArrayOutputStream(Integer.BYTES + data.size());
    try {
      framer.write(data.toByteArray(), new DataOutputStream(frame));
    } catch (IOException failure) {
      return failedFuture(failure);
    }
    CompletableFuture<Boolean> written = new CompletableFuture<>();
    writeRest(channel, ByteBuffer.wrap(frame.toByteArray()), written);
    return written;
  }

  private static void writeRest(
      AsynchronousSocketChannel channel, ByteBuffer rest, CompletableFuture<Boolean> written) {
    if (!rest.hasRemaining()) {
      written.complete(true);
      return;
    }
    channel.write(
        rest,
        LoadRun.TIMEOUT.toSeconds(),
        TimeUnit.SECONDS,
        rest,
        handler(count -> writeRest(channel, rest, written), written::completeExceptionally));
  }

  /** A connection that was lost is made again for the next round. */
  @Override
  public void rewind() {
    if (lastWrite.isCompletedExceptionally()) {
      close(latest);
      lastWrite = dial();
    }
  }

  @Override
  public CompletableFuture<?> disconnect() {
    close(latest);
    return completedFuture(null);
  }

  private static void close(@Nullable AsynchronousSocketChannel channel) {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException ignored) {
      // Its next write fails, and is counted.
    }
  }

  private static <V> CompletionHandler<V, Object> handler(
      Consumer<V> onDone, Consumer<Throwable> onFailure) {
    return new CompletionHandler<>() {
      @Override
      public void completed(V result, Object unused) {
        onDone.accept(result);
      }

      @Override
      public void failed(Throwable failure, Object unused) {
        onFailure.accept(failure);
      }
    };
  }
}
