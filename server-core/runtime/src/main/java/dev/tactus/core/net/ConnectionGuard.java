package dev.tactus.core.net;

import dev.tactus.core.timer.RateLimit;
import io.netty.buffer.ByteBuf;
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
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The first handler of each client's connection. It reports the memory that the connection holds,
 * applies its {@link LoginBudget}, and cuts it off when it is over either. It also makes the
 * connection wait its turn for the work that a flood consists of.
 */
final class ConnectionGuard extends ChannelInboundHandlerAdapter {
  /** How long a connection that was cut off is kept open and unread, to slow its return. */
  static final Duration PENALTY = Duration.ofSeconds(5);

  /** Tells the other handlers that they may write once more, and are then removed. */
  enum CutOff {
    OVER_BUDGET,
    OUT_OF_MEMORY
  }

  /** What a stranger sends beyond this, with no request accepted, is read at a shared pace. */
  private static final int UNPACED_BYTES = 16 << 10;

  /** A player's refusals beyond this many a second are answered at a shared pace. */
  private static final int UNPACED_REFUSALS = 10;

  final DuplexChannel channel;
  final LoginBudget budget;
  final SharedLimits shared;

  private final ConnectionMemory.Account account;
  private final List<LongSupplier> buffers = new ArrayList<>(2);
  private final RateLimit refusals = new RateLimit(UNPACED_REFUSALS);
  private @Nullable ChannelFuture move;
  private boolean wantsInput = true;
  private boolean awaitsTurn;
  private volatile boolean isCut;

  private ConnectionGuard(DuplexChannel channel, SharedLimits shared) {
    this.channel = channel;
    this.shared = shared;
    this.budget = new LoginBudget(shared.limits, why -> cutOff(CutOff.OVER_BUDGET, why));
    this.account =
        shared.memory.open(
            budget::isLoggedIn,
            () -> cutOff(CutOff.OUT_OF_MEMORY, "connections hold over limits.max_buffered_bytes"));
  }

  static ConnectionGuard install(DuplexChannel channel, SharedLimits shared) {
    ConnectionGuard guard = new ConnectionGuard(channel, shared);
    channel.pipeline().addFirst(guard);
    channel.closeFuture().addListener(closed -> guard.account.close());
    Network.runAfter(channel, shared.limits.loginTimeout(), guard.budget::onTimeout);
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

  void setReading(boolean reading) {
    wantsInput = reading;
    channel.config().setAutoRead(reading && !awaitsTurn && !isCut);
  }

  /** See {@link Link#pauseAfterRefusal}. */
  boolean pauseAfterRefusal(Runnable resume) {
    boolean isFree =
        budget.isLoggedIn() && refusals.tryTake(channel.eventLoop().ticker().nanoTime());
    return !isFree && shared.refusals.defer(channel, 1, resume);
  }

  long unsentBytes() {
    ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
    return unsent == null ? 0 : unsent.totalPendingWriteBytes();
  }

  /** Takes the connection off the players' threads. Nothing else may be under way on it. */
  ChannelFuture moveToBackground() {
    if (move == null) {
      move = shared.moveToBackground.apply(channel);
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
                shared.clock.after(PENALTY, task);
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
    if (cause == CutOff.OUT_OF_MEMORY && shared.memoryLog.tryPass()) {
      Network.LOG.warn("Cut off {}: {}", ChannelLink.addressOf(channel), why);
    } else if (cause == CutOff.OVER_BUDGET && shared.budgetLog.tryPass()) {
      Network.LOG.info("Cut off {}: {}", ChannelLink.addressOf(channel), why);
    }
    ChannelPipeline pipeline = channel.pipeline();
    pipeline.fireUserEventTriggered(cause);
    // From the back, so that what a decoder passes on as it is removed reaches no handler.
    while (pipeline.last() != null && !equals(pipeline.last())) {
      pipeline.removeLast();
    }
    buffers.clear();
    setReading(false);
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
    int length = bytes.readableBytes();
    budget.onRead(length);
    context.fireChannelRead(bytes);
    // A paused connection has messages waiting, which may yet renew its budget.
    if (!budget.isLoggedIn() && wantsInput && budget.bytes() > UNPACED_BYTES) {
      budget.checkBytes();
      if (shared.strangersBytes.defer(channel, length, () -> setAwaitingTurn(false))) {
        setAwaitingTurn(true);
      }
    }
    recount();
  }

  private void setAwaitingTurn(boolean awaiting) {
    awaitsTurn = awaiting;
    setReading(wantsInput);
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
