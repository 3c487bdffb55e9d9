package dev.tactus.packets;

import java.nio.ByteBuffer;

/** Protects the datagrams of one direction. */
public final class SrtpSender {
  private final Srtp srtp;
  private final int ssrc;

  /** The rollover counter, and under it the 16 bits of the sequence number. */
  private long index;

  public SrtpSender(byte[] master, int ssrc) {
    this.srtp = new Srtp(master);
    this.ssrc = ssrc;
  }

  /**
   * Writes the next datagram to the start of {@code datagram}, and returns its length, which is
   * {@link Srtp#OVERHEAD_BYTES} more than the payload's.
   */
  public int protect(int payloadType, byte[] payload, int length, byte[] datagram) {
    index++;
    ByteBuffer.wrap(datagram)
        .put(Srtp.VERSION)
        .put((byte) payloadType)
        .putShort((short) index)
        .putInt(0)
        .putInt(ssrc)
        .put(payload, 0, length);
    int end = Srtp.HEADER_BYTES + length;
    srtp.crypt(datagram, end, index);
    srtp.appendTag(datagram, end, index);
    return end + Srtp.TAG_BYTES;
  }
}
