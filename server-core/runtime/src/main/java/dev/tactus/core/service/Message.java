package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Something for a service to do on its turn. */
public interface Message {
  void deliver();

  /** Called instead of {@link #deliver}, on any thread, if the service is gone or overloaded. */
  default void reject(TactusException why) {}

  /** The request that this message is or delivers, whose key is then checked. */
  default @Nullable RequestMessage request() {
    return null;
  }

  static Message of(Runnable deliver, Consumer<TactusException> reject) {
    return new Message() {
      @Override
      public void deliver() {
        deliver.run();
      }

      @Override
      public void reject(TactusException why) {
        reject.accept(why);
      }
    };
  }
}
