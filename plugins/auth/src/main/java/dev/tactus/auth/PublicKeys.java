package dev.tactus.auth;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Pattern;

/** Reads the conf's {@code public_key}. */
final class PublicKeys {
  /**
   * Matches the PEM markers and line breaks, including the escaped ones that environment files use.
   */
  private static final Pattern WRAPPING =
      Pattern.compile("-----(BEGIN|END) PUBLIC KEY-----|\\s|\\\\[rn]");

  private PublicKeys() {}

  static PublicKey parse(String pem, JwtSettings.Algorithm algorithm) {
    String family = algorithm.isElliptic() ? "EC" : "RSA";
    try {
      byte[] der = Base64.getDecoder().decode(WRAPPING.matcher(pem).replaceAll(""));
      return KeyFactory.getInstance(family).generatePublic(new X509EncodedKeySpec(der));
    } catch (GeneralSecurityException | IllegalArgumentException wrong) {
      throw new IllegalArgumentException(
          "public_key must be the text of an "
              + family
              + " key, from -----BEGIN PUBLIC KEY----- on",
          wrong);
    }
  }
}
