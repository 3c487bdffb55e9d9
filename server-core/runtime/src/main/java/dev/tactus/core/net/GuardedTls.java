package dev.tactus.core.net;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.util.concurrent.Executor;

/** Netty's TLS handler, which also reports its memory, and signs handshakes on other threads. */
final class GuardedTls extends SslHandler {
  /** The JDK buffers a handshake message of up to this length. */
  private static final int HANDSHAKE_BYTES = 32 << 10;

  GuardedTls(SslContext tls, ConnectionGuard guard, Executor handshakes) {
    super(
        tls.newEngine(guard.channel.alloc()),
        task -> handshakes.execute(() -> runUnlessGone(guard, task)));
    guard.count(
        () -> internalBuffer().capacity() + (handshakeFuture().isDone() ? 0 : HANDSHAKE_BYTES));
  }

  /** Clients that have hung up would otherwise delay those behind them in the queue. */
  private static void runUnlessGone(ConnectionGuard guard, Runnable task) {
    if (guard.channel.isActive() && !guard.isCut()) {
      task.run();
    }
  }
}
