package dev.tactus.core.net;

import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;

/**
 * How a UDP socket is read. It stands for many clients, so its turn is much longer than a
 * connection's. A batch that isn't full has emptied it, which saves the call that would say so.
 */
final class DatagramReads extends DefaultMaxMessagesRecvByteBufAllocator {
  /**
   * More than any datagram that is allowed, so that one which is cut off here is still too long.
   */
  static final int SLOT_BYTES = 1536;

  /** After so many, the thread's connections have their turn, even during a flood. */
  private static final int PER_TURN = 1024;

  private final int batch;

  /** A batch is the datagrams that one system call can read. */
  DatagramReads(int batch) {
    super(PER_TURN);
    this.batch = batch;
  }

  @Override
  public ExtendedHandle newHandle() {
    return new MaxMessageHandle() {
      @Override
      public int guess() {
        return batch * SLOT_BYTES;
      }

      @Override
      public boolean continueReading(UncheckedBooleanSupplier hasMore) {
        return (batch == 1 || lastBytesRead() == attemptedBytesRead())
            && super.continueReading(hasMore);
      }
    };
  }
}
