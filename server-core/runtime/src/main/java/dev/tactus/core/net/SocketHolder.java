package dev.tactus.core.net;

import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import io.netty.channel.Channel;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Ties a socket to the service that last claimed it. */
final class SocketHolder {
  private final AtomicReference<@Nullable Claim> current = new AtomicReference<>();
  private final Channel channel;
  private final Runnable onOrphaned;

  SocketHolder(Channel channel, Runnable onOrphaned) {
    this.channel = channel;
    this.onOrphaned = onOrphaned;
    channel.closeFuture().addListener(closed -> replace(null));
  }

  /** Makes {@code owner} the socket's owner. Call on that service's turn. */
  void passTo(ServiceCell owner) {
    Claim claim = new Claim(owner);
    owner.own(claim);
    replace(claim);
    if (!channel.isOpen()) {
      replace(null);
    }
  }

  /**
   * Passes the socket to {@code owner} and then runs {@code next}, or closes it if that service is
   * gone. Safe on any thread.
   */
  void offerTo(ServiceCell owner, Runnable next) {
    owner.post(
        Message.of(
            () -> {
              passTo(owner);
              next.run();
            },
            gone -> channel.close()));
  }

  boolean isOrphaned() {
    return current.get() == null;
  }

  private void replace(@Nullable Claim next) {
    Claim previous = current.getAndSet(next);
    if (previous != null) {
      previous.owner.post(() -> previous.owner.disown(previous));
    }
  }

  /** One service's ownership of the socket. It is run when that service ends. */
  private final class Claim implements Runnable {
    final ServiceCell owner;

    Claim(ServiceCell owner) {
      this.owner = owner;
    }

    @Override
    public void run() {
      if (current.compareAndSet(this, null)) {
        onOrphaned.run();
      }
    }
  }
}
