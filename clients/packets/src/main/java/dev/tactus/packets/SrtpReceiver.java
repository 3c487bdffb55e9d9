package dev.tactus.packets;

import java.nio.ByteBuffer;
import java.util.BitSet;

/** Checks and decrypts the datagrams of one direction, by section 3.3 of RFC 3711. */
public final class SrtpReceiver {
  /** What a datagram turned out to be. One that is refused changes nothing. */
  public enum Verdict {
    /** It is authentic, and newer than any before. */
    NEWEST,
    /** It is authentic, and another has overtaken it. */
    LATE,
    TRUNCATED,
    OVERSIZED,
    /** Its index has been accepted before, or is older than the replay window. */
    REPLAYED,
    FORGED;

    public boolean isAccepted() {
      return this == NEWEST || this == LATE;
    }
  }

  /** How far behind the newest datagram another is still accepted. */
  static final int REPLAY_WINDOW = 1024;

  private final Srtp srtp;
  private final BitSet seen = new BitSet(REPLAY_WINDOW);

  /** The highest index that was accepted, which holds the RFC's ROC and s_l. */
  private long highest = -1;

  public SrtpReceiver(byte[] master) {
    this.srtp = new Srtp(master);
  }

  /** Decrypts an accepted datagram in place. {@link #payload} then gives what it carries. */
  public Verdict unprotect(byte[] datagram, int length) {
    if (length < Srtp.OVERHEAD_BYTES) {
      return Verdict.TRUNCATED;
    }
    if (length > Srtp.MAX_DATAGRAM_BYTES) {
      return Verdict.OVERSIZED;
    }
    long index = guessIndex(Short.toUnsignedInt(ByteBuffer.wrap(datagram).getShort(2)));
    if (index < 0 || index <= highest - REPLAY_WINDOW || (index <= highest && wasSeen(index))) {
      return Verdict.REPLAYED;
    }
    int end = length - Srtp.TAG_BYTES;
    if (datagram[0] != Srtp.VERSION || !srtp.hasValidTag(datagram, end, index)) {
      return Verdict.FORGED;
    }
    srtp.crypt(datagram, end, index);
    for (long skipped = Math.max(highest + 1, index - REPLAY_WINDOW); skipped < index; skipped++) {
      seen.clear(slot(skipped));
    }
    seen.set(slot(index));
    highest = Math.max(highest, index);
    return index == highest ? Verdict.NEWEST : Verdict.LATE;
  }

  /** A view of the payload of a datagram that was accepted. */
  public static ByteBuffer payload(byte[] datagram, int length) {
    return ByteBuffer.wrap(datagram, Srtp.HEADER_BYTES, length - Srtp.OVERHEAD_BYTES);
  }

  /** Appendix A: of the three nearest rollover counters, the one that is closest to the highest. */
  private long guessIndex(int sequence) {
    if (highest < 0) {
      return sequence;
    }
    long rollovers = highest >>> 16;
    int ahead = sequence - (int) (highest & 0xffff);
    if (ahead > 0x8000) {
      rollovers--;
    } else if (ahead < -0x8000) {
      rollovers++;
    }
    return (rollovers << 16) + sequence;
  }

  private boolean wasSeen(long index) {
    return seen.get(slot(index));
  }

  private static int slot(long index) {
    return (int) (index % REPLAY_WINDOW);
  }
}
