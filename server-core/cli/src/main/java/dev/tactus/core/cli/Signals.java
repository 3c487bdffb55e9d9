package dev.tactus.core.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * SIGTERM and SIGINT as a future. A shutdown hook can't exit with status 0, and would run at the
 * same time as the hooks of libraries that are still in use. {@code sun.misc.Signal} is called by
 * reflection, because javac's warning about it can't be turned off.
 */
final class Signals {
  private Signals() {}

  static CompletableFuture<Void> termination() throws ReflectiveOperationException {
    CompletableFuture<Void> asked = new CompletableFuture<>();
    Consumer<Object> onSignal = signal -> asked.complete(null);
    MethodHandle accept =
        MethodHandles.publicLookup()
            .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class))
            .bindTo(onSignal);
    Class<?> signal = Class.forName("sun.misc.Signal");
    Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
    Object handler = MethodHandleProxies.asInterfaceInstance(handlerType, accept);
    for (String name : List.of("TERM", "INT")) {
      signal
          .getMethod("handle", signal, handlerType)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    }
    return asked;
  }
}
