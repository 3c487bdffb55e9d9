package dev.tactus.core.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The cluster's secret, which signs without being shown. Safe on any thread. */
public final class Signer {
  private static final String ALGORITHM = "HmacSHA256";

  private final SecretKeySpec key;

  public Signer(String text) {
    this.key = new SecretKeySpec(text.getBytes(UTF_8), ALGORITHM);
  }

  /** A signature for one purpose is no good for another. */
  public ByteString sign(String purpose, ByteString content) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      mac.update((purpose + "\n").getBytes(UTF_8));
      return ByteString.copyFrom(mac.doFinal(content.toByteArray()));
    } catch (GeneralSecurityException impossible) {
      throw new AssertionError(impossible);
    }
  }

  public boolean hasSigned(String purpose, ByteString content, ByteString signature) {
    return MessageDigest.isEqual(sign(purpose, content).toByteArray(), signature.toByteArray());
  }
}
