package dev.tactus.core.net;

import dev.tactus.core.service.Simulation;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.DuplexChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A socket on a frozen clock. Its peer takes only what a test tells it to, and never closes. */
final class SlowSocket extends EmbeddedChannel implements DuplexChannel {
  private final Simulation clock = new Simulation();
  private boolean isOutputShut;
  private long allowance;

  SlowSocket() {
    freezeTime();
  }

  /** Installs a guard with {@link SmallLimits}, which it shares with no other. */
  ConnectionGuard guard() {
    return ConnectionGuard.install(
        this, new SharedLimits(SmallLimits.LIMITS, clock, Channel::newSucceededFuture));
  }

  void take(long bytes) {
    allowance += bytes;
    flush();
    runPendingTasks();
  }

  void pass(int seconds) {
    runPendingTasks();
    clock.advance(Duration.ofSeconds(seconds));
    advanceTimeBy(seconds, TimeUnit.SECONDS);
    runPendingTasks();
  }

  @Override
  protected void doWrite(ChannelOutboundBuffer unsent) {
    while (unsent.current() instanceof ByteBuf next && next.readableBytes() <= allowance) {
      allowance -= next.readableBytes();
      unsent.remove();
    }
  }

  @Override
  protected SocketAddress localAddress0() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  }

  @Override
  protected SocketAddress remoteAddress0() {
    return localAddress0();
  }

  @Override
  public boolean isOutputShutdown() {
    return isOutputShut;
  }

  @Override
  public ChannelFuture shutdownOutput() {
    return shutdownOutput(newPromise());
  }

  @Override
  public ChannelFuture shutdownOutput(ChannelPromise promise) {
    isOutputShut = true;
    return promise.setSuccess();
  }

  @Override
  public boolean isInputShutdown() {
    return false;
  }

  @Override
  public ChannelFuture shutdownInput() {
    return shutdownInput(newPromise());
  }

  @Override
  public ChannelFuture shutdownInput(ChannelPromise promise) {
    return promise.setFailure(new UnsupportedOperationException());
  }

  @Override
  public boolean isShutdown() {
    return false;
  }

  @Override
  public ChannelFuture shutdown() {
    return shutdown(newPromise());
  }

  @Override
  public ChannelFuture shutdown(ChannelPromise promise) {
    return promise.setFailure(new UnsupportedOperationException());
  }
}
