package dev.tactus.core.net;

import dev.tactus.core.config.Limits;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The first handler of each client's connection. It reports the memory that the connection holds,
 * applies its {@link LoginBudget}, and cuts it off when it is over either.
 */
final class ConnectionGuard extends ChannelInboundHandlerAdapter {
  /** How long a connection that was cut off is kept open and unread, to slow its return. */
  static final Duration PENALTY = Duration.ofSeconds(5);

  /** Tells the other handlers that they may write once more, and are then removed. */
  enum CutOff {
    OVER_BUDGET,
    OUT_OF_MEMORY
  }

  /** What the guards of one node share. */
  record Shared(
      Limits limits,
      ConnectionMemory memory,
      Function<Channel, ChannelFuture> moveToBackground,
      Scheduler clock,
      Throttle warnings) {}

  final DuplexChannel channel;
  final LoginBudget budget;

  private final Shared shared;
  private final ConnectionMemory.Account account;
  private final List<LongSupplier> buffers = new ArrayList<>(2);
  private @Nullable ChannelFuture move;
  private volatile boolean isCut;

  private ConnectionGuard(DuplexChannel channel, Shared shared) {
    this.channel = channel;
    this.shared = shared;
    this.budget = new LoginBudget(shared.limits(), why -> cutOff(CutOff.OVER_BUDGET, why));
    this.account =
        shared
            .memory()
            .open(
                budget::isLoggedIn,
                () -> cutOff(CutOff.OUT_OF_MEMORY, "all are over limits.max_buffered_bytes"));
  }

  static ConnectionGuard install(DuplexChannel channel, Shared shared) {
    ConnectionGuard guard = new ConnectionGuard(channel, shared);
    channel.pipeline().addFirst(guard);
    channel.closeFuture().addListener(closed -> guard.account.close());
    Network.runAfter(channel, shared.limits().loginTimeout(), guard.budget::onTimeout);
    Network.execute(channel, guard::recount);
    return guard;
  }

  /** Counts these bytes too as held by the connection. They are read on its thread. */
  void count(LongSupplier buffer) {
    buffers.add(buffer);
  }

  /** Call after the connection's buffers have changed, other than by a read. */
  void recount() {
    // A stranger also counts for its socket and handlers, so that idle ones can't fill the heap.
    long held = unsentBytes() + (budget.isLoggedIn() ? 0 : ConnectionMemory.UNIT);
    for (int i = 0; i < buffers.size(); i++) {
      held += buffers.get(i).getAsLong();
    }
    account.set(held);
  }

  long unsentBytes() {
    ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
    return unsent == null ? 0 : unsent.totalPendingWriteBytes();
  }

  /** Takes the connection off the players' threads. Nothing else may be under way on it. */
  ChannelFuture moveToBackground() {
    if (move == null) {
      move = shared.moveToBackground().apply(channel);
    }
    return move;
  }

  /**
   * Runs the task once the connection has closed. One that was cut off has its penalty first, even
   * if its client hangs up to escape it.
   */
  void whenReleased(Runnable task) {
    channel
        .closeFuture()
        .addListener(
            closed -> {
              if (isCut) {
                shared.clock().after(PENALTY, task);
              } else {
                task.run();
              }
            });
  }

  boolean isCut() {
    return isCut;
  }

  /** Frees all that the connection holds, and reads no more of it. Safe on any thread. */
  void cutOff(CutOff cause, String why) {
    if (isCut || !channel.isActive()) {
      return;
    }
    if (!channel.eventLoop().inEventLoop()) {
      Network.execute(channel, () -> cutOff(cause, why));
      return;
    }
    isCut = true;
    account.close();
    if (shared.warnings().tryPass()) {
      Network.LOG.warn("Cut off {}: {}", ChannelLink.addressOf(channel), why);
    }
    ChannelPipeline pipeline = channel.pipeline();
    pipeline.fireUserEventTriggered(cause);
    // From the back, so that what a decoder passes on as it is removed reaches no handler.
    while (pipeline.last() != null && !equals(pipeline.last())) {
      pipeline.removeLast();
    }
    buffers.clear();
    channel.config().setAutoRead(false);
    channel.shutdownOutput();
    Network.closeAfter(channel, PENALTY);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    if (isCut) {
      bytes.release();
      return;
    }
    budget.onRead(bytes.readableBytes());
    context.fireChannelRead(bytes);
    // A paused connection has messages waiting, which may yet renew its budget.
    if (!budget.isLoggedIn() && channel.config().isAutoRead()) {
      budget.checkBytes();
    }
    recount();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (channel.isWritable()) {
      Network.execute(channel, this::recount); // Not now, since a write is under way.
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (isCut && event instanceof ChannelInputShutdownEvent) {
      context.close();
    } else {
      context.fireUserEventTriggered(event);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    if (isCut) {
      context.close();
    } else {
      context.fireExceptionCaught(failure);
    }
  }
}
