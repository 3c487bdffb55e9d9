package dev.tactus.core.link;

import java.io.IOException;
import java.util.function.Function;

/**
 * Makes the channels between this node and others: over TCP, or in a simulation. Safe on any
 * thread.
 */
public interface NodeNetwork {
  /** Hears why an address could not be dialled. */
  interface DialFailure {
    /** {@code isRefused}: the host answered that nothing listens there. */
    void onFailure(String cause, boolean isRefused);
  }

  /** Opens the port, and returns the address by which others reach it. */
  String listen(Function<NodeChannel, NodeChannel.Listener> greeter) throws IOException;

  void dial(
      String address, Function<NodeChannel, NodeChannel.Listener> greeter, DialFailure onFailure);

  void stopAccepting();
}
