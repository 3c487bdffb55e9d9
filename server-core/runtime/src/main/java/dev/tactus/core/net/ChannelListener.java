package dev.tactus.core.net;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.service.ServiceCell;
import dev.tactus.spi.net.TcpListener;
import dev.tactus.spi.net.TcpStream;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A plugin's bound port. */
final class ChannelListener implements TcpListener {
  private record Acceptor(ServiceCell owner, Consumer<TcpStream> handler) {}

  final SocketHolder ownership;
  private final Channel channel;
  private final InetSocketAddress address;
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private volatile @Nullable Acceptor acceptor;

  ChannelListener(Channel channel) {
    this.channel = channel;
    this.address = (InetSocketAddress) channel.localAddress();
    this.ownership = new SocketHolder(channel, channel::close);
    channel.closeFuture().addListener(done -> closed.complete(true));
  }

  void accept(ServiceCell owner, Consumer<TcpStream> handler) {
    ownership.passTo(owner);
    acceptor = new Acceptor(owner, handler);
    channel.config().setAutoRead(true);
  }

  void onAccepted(ChannelStream stream) {
    Acceptor to = requireNonNull(acceptor);
    stream.ownership.offerTo(to.owner(), () -> to.handler().accept(stream));
  }

  @Override
  public InetSocketAddress localAddress() {
    return address;
  }

  @Override
  public void close() {
    channel.close();
  }

  @Override
  public CompletionStage<?> whenClosed() {
    return closed.minimalCompletionStage();
  }
}
