package dev.tactus.core.net;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.service.BatchingThread;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.netty.util.internal.ThreadExecutorMap;
import org.jspecify.annotations.Nullable;

/** A network thread. One burst of messages is everything that a single poll has read. */
final class LoopThread extends FastThreadLocalThread implements BatchingThread {
  private final Runnable endBurst = this::endBurst;
  private @Nullable Runnable due;

  LoopThread(Runnable loop, String name) {
    super(loop, name);
    setDaemon(true);
    // Otherwise it would keep the class loader of whichever plugin happened to start it.
    setContextClassLoader(LoopThread.class.getClassLoader());
  }

  @Override
  public void afterBurst(Runnable task) {
    EventExecutor loop = ThreadExecutorMap.currentExecutor();
    if (loop == null || loop.isShuttingDown()) {
      task.run();
    } else if (due == null) {
      due = task;
      loop.execute(endBurst);
    }
  }

  private void endBurst() {
    Runnable task = requireNonNull(due);
    due = null;
    task.run();
  }
}
