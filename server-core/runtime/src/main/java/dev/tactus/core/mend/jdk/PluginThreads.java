package dev.tactus.core.mend.jdk;

import dev.tactus.core.mend.MendingLoader;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutorService;

/**
 * The threads, executors, timers and shutdown hooks that one generation of a plugin has made. They
 * would outlive it and keep its classes, so they are ended with it.
 */
public final class PluginThreads {
  private static final StackWalker CALLERS =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  private static final long HOOK_MILLIS = 5000;

  /** Held weakly, since most end by themselves. */
  private final Set<Object> made =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /** Called by mended code with each of these that it has just made. */
  public static void onMade(Object thing) {
    if (CALLERS.getCallerClass().getClassLoader() instanceof MendingLoader loader) {
      loader.threads.made.add(thing);
    }
  }

  /** Asks each to end, and waits only for the shutdown hooks, which it runs now. */
  public void end() {
    List<Object> all = Arrays.asList(made.toArray());
    for (Object thing : all) {
      if (thing instanceof Thread thread) {
        runIfHook(thread);
      }
    }
    for (Object thing : all) {
      if (thing instanceof ExecutorService executor) {
        executor.shutdownNow();
      } else if (thing instanceof Timer timer) {
        timer.cancel();
      } else if (thing instanceof TimerTask task) {
        task.cancel();
      } else if (thing instanceof Thread thread) {
        thread.interrupt();
      }
    }
  }

  private static void runIfHook(Thread thread) {
    try {
      if (Runtime.getRuntime().removeShutdownHook(thread)) {
        thread.start();
        thread.join(HOOK_MILLIS);
      }
    } catch (IllegalStateException shuttingDown) {
      // The JVM is running the hooks itself.
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
