package dev.tactus.packets;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.SecretKeySpec;

/**
 * The session keys of one direction of SRTP, and the transforms of {@code AES_CM_128_HMAC_SHA1_80}
 * (RFC 3711). A datagram is a fixed RTP header, the encrypted payload and a tag.
 */
public final class Srtp {
  /** A master key of 16 bytes, and then a master salt of 14. */
  public static final int MASTER_BYTES = 30;

  public static final int HEADER_BYTES = 12;
  public static final int TAG_BYTES = 10;
  public static final int OVERHEAD_BYTES = HEADER_BYTES + TAG_BYTES;
  public static final int MAX_DATAGRAM_BYTES = Packets.MAX_BYTES + OVERHEAD_BYTES;

  /** The payload type of a packet. */
  public static final int PACKET = 96;

  /** The payload type of the server's challenge to an address. */
  public static final int CHALLENGE = 97;

  /** The payload type with which a client sends a challenge's payload back. */
  public static final int RESPONSE = 98;

  /** RTP version 2, with no padding, extension or contributing source. */
  static final byte VERSION = (byte) 0x80;

  private static final int KEY_BYTES = 16;
  private static final int SALT_BYTES = 14;
  private static final int SHA1_BYTES = 20;

  private final CounterMode cipher;
  private final Mac mac;
  private final ByteBuffer rollovers = ByteBuffer.allocate(Integer.BYTES);
  private final byte[] digest = new byte[SHA1_BYTES];
  private final byte[] expectedTag = new byte[TAG_BYTES];
  private final byte[] givenTag = new byte[TAG_BYTES];

  Srtp(byte[] master) {
    if (master.length != MASTER_BYTES) {
      throw new IllegalArgumentException("an SRTP key has 30 bytes, not " + master.length);
    }
    cipher = new CounterMode(derive(master, 0, KEY_BYTES), derive(master, 2, SALT_BYTES));
    try {
      mac = Mac.getInstance("HmacSHA1");
      mac.init(new SecretKeySpec(derive(master, 1, SHA1_BYTES), "HmacSHA1"));
    } catch (GeneralSecurityException missing) {
      throw new IllegalStateException("this Java has no HMAC-SHA1", missing);
    }
  }

  /** Section 4.3, at a key derivation rate of 0. The label falls where an SSRC's last byte does. */
  static byte[] derive(byte[] master, int label, int length) {
    byte[] key = new byte[length];
    new CounterMode(
            Arrays.copyOf(master, KEY_BYTES), Arrays.copyOfRange(master, KEY_BYTES, MASTER_BYTES))
        .apply(label, 0, key, 0, length);
    return key;
  }

  /** Reads the SSRC from a header. */
  public static int ssrc(byte[] datagram) {
    return ByteBuffer.wrap(datagram).getInt(8);
  }

  /** Reads the payload type from a header. */
  public static int payloadType(byte[] datagram) {
    return datagram[1] & 0x7f;
  }

  /** Encrypts or decrypts, in place, the payload that ends at {@code end}. */
  void crypt(byte[] datagram, int end, long index) {
    cipher.apply(ssrc(datagram), index, datagram, HEADER_BYTES, end);
  }

  void appendTag(byte[] datagram, int end, long index) {
    authenticate(datagram, end, index);
    System.arraycopy(digest, 0, datagram, end, TAG_BYTES);
  }

  /** Compares in constant time. */
  boolean hasValidTag(byte[] datagram, int end, long index) {
    authenticate(datagram, end, index);
    System.arraycopy(digest, 0, expectedTag, 0, TAG_BYTES);
    System.arraycopy(datagram, end, givenTag, 0, TAG_BYTES);
    return MessageDigest.isEqual(expectedTag, givenTag);
  }

  private void authenticate(byte[] datagram, int end, long index) {
    mac.update(datagram, 0, end);
    mac.update(rollovers.putInt(0, (int) (index >>> 16)).array());
    try {
      mac.doFinal(digest, 0);
    } catch (ShortBufferException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
