package dev.tactus.packets;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.SecretKeySpec;

/**
 * AES in counter mode, as in section 4.1.1 of RFC 3711. It encrypts the counter blocks itself,
 * because the JDK's CTR would have to be initialised, and would allocate, for each packet.
 */
final class CounterMode {
  private static final int BLOCK_BYTES = 16;
  private static final int BATCH_BYTES = 8 * BLOCK_BYTES;

  private final Cipher aes;
  private final long saltHigh;
  private final long saltLow;
  private final ByteBuffer counters = ByteBuffer.allocate(BATCH_BYTES);
  private final byte[] keystream = new byte[BATCH_BYTES];

  @SuppressWarnings("InsecureCryptoUsage") // ECB sees only counters, and none of them twice.
  CounterMode(byte[] key, byte[] salt) {
    ByteBuffer shifted = ByteBuffer.wrap(Arrays.copyOf(salt, BLOCK_BYTES));
    saltHigh = shifted.getLong();
    saltLow = shifted.getLong();
    try {
      aes = Cipher.getInstance("AES/ECB/NoPadding");
      aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
    } catch (GeneralSecurityException missing) {
      throw new IllegalStateException("this Java has no AES", missing);
    }
  }

  /** XORs a range of the data with the keystream of this SSRC and packet index. */
  void apply(int ssrc, long index, byte[] data, int from, int to) {
    long high = saltHigh ^ Integer.toUnsignedLong(ssrc);
    long low = saltLow ^ (index << 16);
    for (int start = from; start < to; start += BATCH_BYTES) {
      int length = Math.min(BATCH_BYTES, to - start);
      counters.clear();
      while (counters.position() < length) {
        counters.putLong(high).putLong(low++);
      }
      try {
        aes.update(counters.array(), 0, counters.position(), keystream);
      } catch (ShortBufferException impossible) {
        throw new AssertionError(impossible);
      }
      for (int i = 0; i < length; i++) {
        data[start + i] ^= keystream[i];
      }
    }
  }
}
