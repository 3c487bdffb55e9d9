package dev.tactus.core.net;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.config.Limits;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.util.AttributeKey;
import io.netty.util.ReferenceCountUtil;
import java.io.DataOutput;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jctools.queues.atomic.unpadded.MpscLinkedAtomicUnpaddedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A link over a socket. Senders fill an outbox, and the network thread writes everything in it as
 * one buffer, with one system call.
 */
abstract class ChannelLink extends ChannelInboundHandlerAdapter implements Link {
  /** The client's real address. Behind a proxy, it differs from the socket's. */
  static final AttributeKey<InetAddress> CLIENT = AttributeKey.valueOf("client");

  protected final Channel channel;
  private final ConnectionGuard guard;
  private final SocketWriter writer;

  /** The channel's first thread. A channel that is closing may move to another. */
  private final EventLoop thread;

  private final int maxUnreadBytes;
  private final Queue<byte[]> outbox = new MpscLinkedAtomicUnpaddedQueue<>();
  private final AtomicBoolean flushDue = new AtomicBoolean();
  private final Runnable flush = this::flush;
  private @Nullable Handler handler;
  private boolean closing;
  private boolean hasReportedClose;

  ChannelLink(ConnectionGuard guard, Limits limits) {
    this.channel = guard.channel;
    this.guard = guard;
    this.writer = new SocketWriter(guard);
    this.thread = channel.eventLoop();
    this.maxUnreadBytes = limits.maxUnreadBytes();
  }

  protected abstract void write(byte[] frame, DataOutput output) throws IOException;

  /** The last message to write before closing. */
  protected Object closeMessage() {
    return Unpooled.EMPTY_BUFFER;
  }

  /** The last message to write when the connection is cut off. */
  protected Object closeMessage(ConnectionGuard.CutOff cause) {
    return Unpooled.EMPTY_BUFFER;
  }

  final void open(Endpoint endpoint, Ingress ingress) {
    channel.pipeline().addLast(this);
    handler = ingress.accept(this, endpoint.codec, endpoint.name, addressOf(channel));
    guard.count(handler::heldBytes);
  }

  static String addressOf(Channel channel) {
    InetAddress client = channel.attr(CLIENT).get();
    if (client != null) {
      return client.getHostAddress();
    }
    return channel.remoteAddress() instanceof InetSocketAddress remote
        ? remote.getAddress().getHostAddress()
        : "unknown";
  }

  protected final void receive(byte[] frame) {
    if (!closing) {
      requireNonNull(handler).onFrame(frame);
    }
  }

  @Override
  public final void send(byte[] frame) {
    outbox.offer(frame);
    if (!flushDue.get() && flushDue.compareAndSet(false, true)) {
      execute(flush);
    }
  }

  private void flush() {
    flushDue.set(false);
    while (!outbox.isEmpty()) {
      if (closing || !channel.isActive() || dropIfNotReading()) {
        outbox.clear();
      } else {
        writeBatch();
      }
    }
  }

  private void writeBatch() {
    try {
      writer.write(
          batch -> {
            while (batch.writtenBytes() < SocketWriter.BATCH_BYTES && !outbox.isEmpty()) {
              write(outbox.remove(), batch);
            }
          });
    } catch (IOException | RuntimeException broken) {
      Network.LOG.error("A framing failed, so its connection is closed", broken);
      channel.close();
    }
  }

  protected final boolean dropIfNotReading() {
    boolean tooMuch = channel.bytesBeforeWritable() > maxUnreadBytes;
    if (tooMuch) {
      Network.LOG.info(
          "Dropped {}: it left over {} bytes unread", addressOf(channel), maxUnreadBytes);
      closing = true;
      channel.pipeline().firstContext().close(); // Skips TLS, whose close would wait.
    }
    return tooMuch;
  }

  @Override
  public final boolean isCongested() {
    return !channel.isWritable();
  }

  @Override
  public final void setReading(boolean reading) {
    if (!closing) {
      guard.setReading(reading);
      guard.recount();
    }
  }

  @Override
  public final boolean pauseAfterRefusal(Runnable resume) {
    return closing || guard.pauseAfterRefusal(resume); // One that is closing never resumes.
  }

  @Override
  public final LoginBudget loginBudget() {
    return guard.budget;
  }

  @Override
  public final void execute(Runnable task) {
    Network.execute(thread, task);
  }

  @Override
  public final void close() {
    execute(() -> closeWith(closeMessage()));
  }

  protected final void closeWith(Object lastMessage) {
    flush();
    if (!closing) {
      closing = true;
      Future<?> deadline = Network.closeAfter(channel, LingeringClose.WAIT);
      ChannelFuture written = channel.writeAndFlush(lastMessage);
      written.addListener(
          done -> {
            deadline.cancel(false);
            LingeringClose.after(written);
            execute(this::reportClose); // The handler may still be in onFrame.
          });
    } else {
      ReferenceCountUtil.release(lastMessage);
    }
  }

  @Override
  public final void userEventTriggered(ChannelHandlerContext context, Object event) {
    // TLS can signal the end of input without closing the TCP connection.
    if (event instanceof ChannelInputShutdownEvent
        || (event instanceof SslCloseCompletionEvent notified && notified.isSuccess())) {
      reportEndOfInput();
    } else if (event instanceof ConnectionGuard.CutOff cause) {
      onCutOff(cause);
    }
  }

  protected final void reportEndOfInput() {
    requireNonNull(handler).onEndOfInput();
  }

  private void onCutOff(ConnectionGuard.CutOff cause) {
    if (!closing) {
      flush();
      closing = true;
      channel.writeAndFlush(closeMessage(cause));
    }
    execute(this::reportClose);
  }

  @Override
  public final void channelInactive(ChannelHandlerContext context) {
    reportClose();
  }

  private void reportClose() {
    if (!hasReportedClose) {
      hasReportedClose = true;
      requireNonNull(handler).onClosed();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    Network.logFault(channel, failure);
    closeWith(closeMessage());
  }
}
