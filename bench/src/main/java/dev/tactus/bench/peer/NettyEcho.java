package dev.tactus.bench.peer;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.tactus.bench.plugin.Echo;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.util.ResourceLeakDetector;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/**
 * The work of {@link Echo} with nothing around it: Jackson on the event loop, and one buffer and
 * one flush for all the replies to a read. Its argument is the number of loops.
 */
public final class NettyEcho extends ByteToMessageDecoder {
  record Question(int type, int action, int index, Echo.Note data) {}

  record Answer(int type, int action, int index, int code, Echo.Note data) {}

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ObjectReader READER = JSON.readerFor(Question.class);
  private static final ObjectWriter WRITER = JSON.writerFor(Answer.class);

  private final byte[] body = new byte[1024];

  public static void main(String[] arguments) {
    ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
    int loops = Integer.parseInt(arguments[0]);
    Channel listener =
        new ServerBootstrap()
            .group(new MultiThreadIoEventLoopGroup(loops, EpollIoHandler.newFactory()))
            .channel(EpollServerSocketChannel.class)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channel.pipeline().addLast(new NettyEcho());
                  }
                })
            .bind("127.0.0.1", 0)
            .syncUninterruptibly()
            .channel();
    System.out.println(
        "tcp://127.0.0.1:" + ((InetSocketAddress) listener.localAddress()).getPort());
    System.out.println("NettyEcho ready");
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> unused)
      throws IOException {
    if (!hasFrame(input)) {
      return;
    }
    ByteBuf replies = context.alloc().ioBuffer(2 * input.readableBytes());
    while (hasFrame(input)) {
      int length = input.readIntLE();
      input.readBytes(body, 0, length);
      Question asked = READER.readValue(body, 0, length);
      byte[] reply =
          WRITER.writeValueAsBytes(
              new Answer(asked.type(), asked.action(), asked.index(), 200, asked.data()));
      replies.writeIntLE(reply.length).writeBytes(reply);
    }
    context.writeAndFlush(replies, context.voidPromise());
  }

  private static boolean hasFrame(ByteBuf input) {
    int afterHead = input.readableBytes() - Integer.BYTES;
    return afterHead >= 0 && afterHead >= input.getIntLE(input.readerIndex());
  }
}
