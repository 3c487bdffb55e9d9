package dev.tactus.core.link;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.core.net.Network;
import dev.tactus.core.packet.Packet;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import javax.net.ssl.SSLHandshakeException;
import org.jctools.queues.atomic.unpadded.MpscLinkedAtomicUnpaddedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A channel over TCP. Senders fill an outbox, and the network thread writes all that has gathered
 * there at once.
 */
final class TcpChannel implements NodeChannel {
  /** With this much unsent, the other node is taken to have failed. */
  private static final long MAX_BACKLOG_BYTES = 256 << 20;

  private static final long CONGESTED_BYTES = 32 << 20;
  private static final int STRANGERS_FRAME_BYTES = 1024;
  private static final int BATCH_BYTES = 64 * 1024;
  private static final String FOREIGN = "it doesn't speak as a node of this version of Tactus does";
  private static final String CERTIFICATES_HINT =
      "; cluster.tls must be on both nodes or on neither, and each must trust the other's certificate";

  /** Gives {@link NodeChannel#binding}. */
  interface Binding {
    ByteString get() throws IOException;
  }

  private final Channel channel;
  private final Binding binding;
  private final Queue<MessageLite> outbox = new MpscLinkedAtomicUnpaddedQueue<>();
  private final AtomicLong backlog = new AtomicLong();
  private final AtomicBoolean flushDue = new AtomicBoolean();
  private final Runnable flush = this::flush;
  private volatile String cause = "";
  private @Nullable Listener listener;
  private @Nullable Future<?> probation;
  private int frameLimit = STRANGERS_FRAME_BYTES;

  TcpChannel(Channel channel, Binding binding) {
    this.binding = binding;
    this.channel = channel;
  }

  /** The other end has until {@code patience} is over to be {@linkplain #accept accepted}. */
  void open(Duration patience, Function<NodeChannel, Listener> greeter) {
    probation = Network.closeAfter(channel, patience);
    channel.pipeline().addLast(new Reader(greeter));
  }

  @Override
  public ByteString binding() throws IOException {
    return binding.get();
  }

  @Override
  public void trust() {
    frameLimit = MAX_FRAME_BYTES;
  }

  @Override
  public void accept(Listener successor) {
    requireNonNull(probation).cancel(false);
    listener = successor;
  }

  @Override
  public String remoteAddress() {
    return channel.remoteAddress() instanceof InetSocketAddress remote
        ? remote.getAddress().getHostAddress()
        : "";
  }

  @Override
  public boolean isCongested() {
    return backlog.get() > CONGESTED_BYTES;
  }

  @Override
  public void send(Packet message) {
    if (backlog.addAndGet(message.getSerializedSize()) > MAX_BACKLOG_BYTES) {
      abort("it has left 256 MiB unread");
      return;
    }
    outbox.offer(message);
    if (!flushDue.get() && flushDue.compareAndSet(false, true)) {
      execute(flush);
    }
  }

  private void flush() {
    flushDue.set(false);
    while (!outbox.isEmpty() && channel.isWritable()) {
      ByteBuf batch = channel.alloc().ioBuffer(4096);
      long taken = 0;
      while (batch.writerIndex() < BATCH_BYTES && !outbox.isEmpty()) {
        byte[] frame = outbox.remove().toByteArray();
        batch.writeInt(frame.length).writeBytes(frame);
        taken += frame.length;
      }
      backlog.addAndGet(-taken);
      channel.writeAndFlush(batch, channel.voidPromise());
    }
  }

  @Override
  public void close() {
    execute(
        () -> {
          flush();
          channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
          Network.closeAfter(channel, Duration.ofSeconds(1));
        });
  }

  @Override
  public void abort(String why) {
    if (cause.isEmpty()) {
      cause = why;
      execute(channel::close);
    }
  }

  private void execute(Runnable task) {
    Network.execute(channel, task);
  }

  private final class Reader extends ByteToMessageDecoder {
    private final Function<NodeChannel, Listener> greeter;

    Reader(Function<NodeChannel, Listener> greeter) {
      this.greeter = greeter;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      listener = greeter.apply(TcpChannel.this);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf bytes, List<Object> none)
        throws IOException {
      while (cause.isEmpty() && bytes.readableBytes() >= Integer.BYTES) {
        long length = bytes.getUnsignedInt(bytes.readerIndex());
        if (length > frameLimit) {
          throw new ProtocolException(FOREIGN);
        }
        if (bytes.readableBytes() < Integer.BYTES + length) {
          return;
        }
        byte[] frame = new byte[bytes.readInt()];
        bytes.readBytes(frame);
        requireNonNull(listener).onFrame(UnsafeByteOperations.unsafeWrap(frame));
      }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      execute(flush);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      requireNonNull(listener).onClosed(cause);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      Throwable root = requireNonNullElse(failure.getCause(), failure);
      String hint = root instanceof SSLHandshakeException ? CERTIFICATES_HINT : "";
      abort(root instanceof NotSslRecordException ? FOREIGN : root.getMessage() + hint);
    }
  }
}
