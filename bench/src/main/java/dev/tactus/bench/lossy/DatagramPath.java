package dev.tactus.bench.lossy;

import dev.tactus.client.ClientChannel;
import dev.tactus.packets.PacketWriter;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries one player's packets, on a UDP socket of their own. */
abstract class DatagramPath implements PacketWriter.Sink {
  private @Nullable Throwable failure;

  /** Opens the path, and then the channel on it. */
  abstract void connect(EventLoop loop, InetSocketAddress server, ClientChannel channel);

  /** Throws what has gone wrong, which Netty would only log. */
  final void check(Transport transport) throws IOException {
    if (failure != null) {
      throw new IOException("a player lost " + transport, failure);
    }
  }

  final void onSilence() {
    failure = new IOException("the node stopped answering");
  }

  final void openSocket(EventLoop loop, ChannelHandler handler, Consumer<Channel> next) {
    var bound =
        new Bootstrap().group(loop).channel(NioDatagramChannel.class).handler(handler).bind(0);
    then(bound, none -> next.accept(bound.channel()));
  }

  final <T> void then(Future<T> step, Consumer<T> next) {
    step.addListener(
        done -> {
          if (done.isSuccess()) {
            next.accept(step.getNow());
          } else {
            failure = done.cause();
          }
        });
  }

  /** A handler that gives each message of this type to the reader. */
  final <T> ChannelHandler reading(Class<T> type, Consumer<T> reader) {
    return new SimpleChannelInboundHandler<T>(type) {
      @Override
      protected void channelRead0(ChannelHandlerContext context, T message) {
        reader.accept(message);
      }

      @Override
      public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        failure = cause;
      }
    };
  }
}
