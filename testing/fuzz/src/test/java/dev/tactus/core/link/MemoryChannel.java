package dev.tactus.core.link;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Function;

/** A real {@link TcpChannel} with no socket under it. */
public final class MemoryChannel {
  private MemoryChannel() {}

  /** Gives a new channel these bytes and then closes it. Returns what it has sent. */
  public static byte[] run(byte[] stream, Function<NodeChannel, NodeChannel.Listener> greeter) {
    EmbeddedChannel channel = new EmbeddedChannel();
    channel.config().setAllocator(new UnpooledByteBufAllocator(false, true));
    new TcpChannel(channel, () -> ByteString.EMPTY).open(Duration.ofDays(1), greeter);
    channel.pipeline().fireChannelActive();
    channel.pipeline().fireChannelRead(Unpooled.wrappedBuffer(stream));
    channel.runPendingTasks();
    channel.close();
    ByteBuf sent = Unpooled.buffer();
    channel.outboundMessages().forEach(batch -> sent.writeBytes((ByteBuf) batch));
    channel.finishAndReleaseAll();
    return Arrays.copyOf(sent.array(), sent.writerIndex());
  }

  /** The messages as a channel carries them. */
  public static byte[] streamOf(MessageLite... messages) {
    ByteBuf stream = Unpooled.buffer();
    for (MessageLite message : messages) {
      stream.writeInt(message.getSerializedSize()).writeBytes(message.toByteArray());
    }
    return Arrays.copyOf(stream.array(), stream.writerIndex());
  }
}
