package dev.tactus.core.net;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.spi.net.TcpStream;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A plugin's connection. Only its network thread touches the channel. */
final class ChannelStream extends ChannelInboundHandlerAdapter implements TcpStream {
  private static final long MOST_UNSENT = 64 << 20;
  private static final Duration CLOSING_WAIT = Duration.ofSeconds(30);
  private static final Duration HANDOVER_WAIT = Duration.ofMinutes(1);

  final SocketHolder ownership;
  private final Channel channel;
  private final InetSocketAddress localAddress;
  private final InetSocketAddress remoteAddress;
  private final StreamInbox inbox = new StreamInbox(() -> execute(this::throttle));
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final AtomicLong unsent = new AtomicLong();
  private final Runnable flush = this::flush;
  private ByteString outbox = ByteString.EMPTY;
  private boolean closing;
  private @Nullable String failure;
  private volatile boolean paused;
  private volatile boolean released;

  private ChannelStream(Channel channel) {
    this.channel = channel;
    this.localAddress = (InetSocketAddress) channel.localAddress();
    this.remoteAddress = (InetSocketAddress) channel.remoteAddress();
    this.ownership = new SocketHolder(channel, this::onOrphaned);
  }

  /** Call it on the channel's thread, before anything is read. */
  static ChannelStream over(Channel channel) {
    ChannelStream stream = new ChannelStream(channel);
    channel.pipeline().addLast(stream);
    channel.closeFuture().addListener(done -> stream.onClosed());
    return stream;
  }

  void read(ServiceCell owner, Receiver receiver) {
    released = false;
    ownership.passTo(owner);
    inbox.deliverTo(owner, receiver);
    setReading(true);
  }

  @Override
  public InetSocketAddress localAddress() {
    return localAddress;
  }

  @Override
  public InetSocketAddress remoteAddress() {
    return remoteAddress;
  }

  @Override
  public void setReading(boolean reading) {
    paused = !reading;
    execute(this::throttle);
  }

  private void throttle() {
    channel.config().setAutoRead(!paused && inbox.wantsMore());
  }

  @Override
  public void release() {
    released = true;
    inbox.hold();
    execute(this::throttle);
  }

  private void onOrphaned() {
    if (!released) {
      close();
      return;
    }
    Runnable closeIfUnclaimed =
        () -> {
          if (ownership.isOrphaned()) {
            close();
          }
        };
    execute(
        () ->
            channel
                .eventLoop()
                .schedule(closeIfUnclaimed, HANDOVER_WAIT.toSeconds(), TimeUnit.SECONDS));
  }

  @Override
  public boolean write(ByteString bytes) {
    boolean isFirst;
    synchronized (this) {
      if (!closing && unsent.get() + bytes.size() > MOST_UNSENT) {
        fail("over " + MOST_UNSENT + " bytes are unsent");
      }
      if (closing) {
        return false;
      }
      unsent.addAndGet(bytes.size());
      isFirst = outbox.isEmpty();
      outbox = outbox.concat(bytes);
    }
    if (isFirst) {
      execute(flush);
    }
    return true;
  }

  private synchronized ByteString takeOutbox() {
    ByteString taken = outbox;
    outbox = ByteString.EMPTY;
    return taken;
  }

  private void flush() {
    ByteString batch = takeOutbox();
    int size = batch.size();
    if (size > 0) {
      ByteBuf buffer = channel.alloc().ioBuffer(size);
      batch.copyTo(buffer.nioBuffer(0, size));
      channel
          .writeAndFlush(buffer.writerIndex(size))
          .addListener(
              sent -> {
                unsent.addAndGet(-size);
                if (!sent.isSuccess()) {
                  fail(reasonOf(sent.cause()));
                }
              });
    }
  }

  @Override
  public long unsent() {
    return unsent.get();
  }

  @Override
  public synchronized void close() {
    if (!closing) {
      closing = true;
      execute(
          () -> {
            flush();
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
            Network.closeAfter(channel, CLOSING_WAIT);
          });
    }
  }

  @Override
  public void abort() {
    fail(null);
  }

  private synchronized void fail(@Nullable String why) {
    failure = closing ? failure : why;
    closing = true;
    execute(channel::close);
  }

  @Override
  public CompletionStage<?> whenClosed() {
    return closed.minimalCompletionStage();
  }

  private void onClosed() {
    String why;
    synchronized (this) {
      closing = true;
      why = failure;
    }
    closed.complete(true);
    inbox.close(why);
  }

  private void execute(Runnable task) {
    Network.execute(channel, task);
  }

  private static String reasonOf(Throwable failure) {
    return requireNonNullElse(failure.getMessage(), failure.toString());
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf buffer = (ByteBuf) message;
    try {
      inbox.add(ByteString.copyFrom(buffer.nioBuffer()));
    } finally {
      buffer.release();
    }
    throttle();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent && !isClosing()) {
      inbox.end();
    }
  }

  private synchronized boolean isClosing() {
    return closing;
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    fail(reasonOf(cause));
  }
}
