package dev.tactus.core.badnetwork;

import dev.tactus.core.net.Link;
import dev.tactus.core.net.LoginBudget;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client's link as the server sees it across a bad network. */
final class DelayedLink implements Link {
  /** A connection with more than this on its way in either direction is closed. */
  static final int MAX_HELD_BYTES = 8 << 20;

  /** With more than this on its way to it, a client counts as one that has fallen behind. */
  static final int CONGESTED_BYTES = 1 << 20;

  private static final Logger LOG = LoggerFactory.getLogger("net");

  private final Link link;
  private final DelayLine toClient;
  private final DelayLine toServer;
  private final AtomicBoolean hasOverflowed = new AtomicBoolean();
  private final AtomicBoolean isClosing = new AtomicBoolean();

  DelayedLink(Link link, BadNetwork network) {
    this.link = link;
    this.toClient = new DelayLine(network, link);
    this.toServer = new DelayLine(network, link);
  }

  Handler open(Function<Link, Handler> accept) {
    Handler server = accept.apply(this);
    return new Handler() {
      @Override
      public void onFrame(byte[] frame) {
        carry(frame, toServer, () -> server.onFrame(frame));
      }

      @Override
      public void onEndOfInput() {
        toServer.add(0, server::onEndOfInput);
      }

      @Override
      public void onClosed() {
        toServer.add(0, server::onClosed);
      }

      @Override
      public long heldBytes() {
        return server.heldBytes() + toServer.heldBytes() + toClient.heldBytes();
      }
    };
  }

  @Override
  public void send(byte[] frame) {
    carry(frame, toClient, () -> link.send(frame));
  }

  private void carry(byte[] frame, DelayLine line, Runnable arrival) {
    if (line.heldBytes() > MAX_HELD_BYTES && !hasOverflowed.getAndSet(true)) {
      LOG.warn("Closed a connection that had over 8 MiB on its way through the simulated network");
      link.close();
    }
    if (!hasOverflowed.get()) {
      line.add(frame.length, arrival);
    }
  }

  @Override
  public void close() {
    if (!isClosing.getAndSet(true)) {
      toClient.add(0, link::close);
    }
  }

  @Override
  public boolean isCongested() {
    return link.isCongested() || toClient.heldBytes() > CONGESTED_BYTES;
  }

  @Override
  public int maxFrameBytes() {
    return link.maxFrameBytes();
  }

  @Override
  public void setReading(boolean reading) {
    link.setReading(reading);
  }

  @Override
  public @Nullable LoginBudget loginBudget() {
    return link.loginBudget();
  }

  @Override
  public boolean pauseAfterRefusal(Runnable resume) {
    return link.pauseAfterRefusal(resume);
  }

  @Override
  public void execute(Runnable task) {
    link.execute(task);
  }
}
