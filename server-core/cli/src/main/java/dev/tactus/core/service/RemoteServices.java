package dev.tactus.core.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Player;
import dev.tactus.core.value.Payload;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The services of the other nodes. By default there are none. Safe on any thread. */
public interface RemoteServices {
  RemoteServices NOWHERE = new RemoteServices() {};

  /** Tells the other nodes of something that this service has, or no longer has. */
  default void advertise(Capability offer, String name, long handle, boolean isOffered) {}

  /** The handle of a service elsewhere that has this name, the same for the same asker; or 0. */
  default long holderOf(String name, long asker) {
    return 0;
  }

  /** Whether, of the services with this name, this node's is the one for the player. */
  default boolean isHome(String name, Player player) {
    return true;
  }

  /** Whether the handle is one of another node, to which there is a link. */
  default boolean reaches(long handle) {
    return false;
  }

  /** Sends a message, or makes a call if there is a {@code caller}. Returns whether it went. */
  default boolean send(
      long handle,
      String method,
      Payload payload,
      @Nullable String key,
      @Nullable Replies caller,
      long deadline) {
    return false;
  }

  default void stop(long handle) {}

  /** Completes when the service has ended, or its node is lost. */
  default CompletionStage<?> exitOf(long handle) {
    return completedFuture(true);
  }

  default void publish(String topic, Payload payload) {}
}
