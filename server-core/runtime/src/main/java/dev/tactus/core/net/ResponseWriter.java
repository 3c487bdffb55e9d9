package dev.tactus.core.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.timeout.WriteTimeoutHandler;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Writes an HTTP response a chunk at a time, as fast as the client takes it and the node's limit
 * allows, and then closes the connection. A body of several chunks is sent from a background
 * thread.
 */
final class ResponseWriter {
  static final int CHUNK_BYTES = 64 << 10;

  private final ConnectionGuard guard;
  private final Channel channel;
  private final ByteBuf body;

  private ResponseWriter(ConnectionGuard guard, ByteBuf body) {
    this.guard = guard;
    this.channel = guard.channel;
    this.body = body;
  }

  /** The connection is closed if the client takes longer than {@code patience} over one chunk. */
  static void write(ConnectionGuard guard, HttpResponse head, ByteBuf body, Duration patience) {
    ResponseWriter writer = new ResponseWriter(guard, body);
    if (body.readableBytes() <= CHUNK_BYTES) {
      writer.start(head, patience);
    } else {
      // Otherwise the kernel takes megabytes at once, and a slow client's progress goes unseen.
      guard.channel.config().setOption(EpollChannelOption.TCP_NOTSENT_LOWAT, (long) CHUNK_BYTES);
      writer.after(guard.moveToBackground(), () -> writer.start(head, patience));
    }
  }

  private void start(HttpResponse head, Duration patience) {
    channel.pipeline().addLast(new WriteTimeoutHandler(patience.toNanos(), TimeUnit.NANOSECONDS));
    channel.write(head);
    writeChunk();
  }

  private void writeChunk() {
    ByteBuf chunk = body.readRetainedSlice(Math.min(CHUNK_BYTES, body.readableBytes()));
    if (body.isReadable()) {
      after(channel.writeAndFlush(new DefaultHttpContent(chunk)), this::awaitTurn);
    } else {
      channel
          .writeAndFlush(new DefaultLastHttpContent(chunk))
          .addListener((ChannelFutureListener) LingeringClose::after);
    }
    guard.recount();
  }

  private void awaitTurn() {
    if (!guard.shared.downloads.defer(channel, CHUNK_BYTES, () -> proceed(this::writeChunk))) {
      writeChunk();
    }
  }

  /** Each step is a task of its own, so that downloads take turns. */
  private void after(ChannelFuture step, Runnable next) {
    step.addListener(
        done -> {
          if (done.isSuccess()) {
            Network.execute(channel, () -> proceed(next));
          } else {
            channel.close();
          }
        });
  }

  private void proceed(Runnable next) {
    if (!guard.isCut()) {
      next.run();
    }
  }
}
