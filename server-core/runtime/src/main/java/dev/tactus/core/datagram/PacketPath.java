package dev.tactus.core.datagram;

/**
 * How one channel's packets reach its client. All but {@link #execute} run on the path's thread.
 */
public interface PacketPath {
  /** Runs a task on the path's thread, after those that are waiting. Safe on any thread. */
  void execute(Runnable task);

  /** Whether the packets of one more message would leave without waiting behind others. */
  boolean isWritable();

  /** Sends one packet, or drops it. The array is used again once this returns. */
  void send(byte[] packet, int length);

  void close();
}
