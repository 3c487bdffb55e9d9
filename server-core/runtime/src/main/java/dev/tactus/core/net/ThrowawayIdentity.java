package dev.tactus.core.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/**
 * Makes a random key and a self-signed certificate for it. The JDK has no API that writes one, so
 * this lays out the fields that RFC 5280 requires.
 */
public final class ThrowawayIdentity {
  private static final int INTEGER = 0x02;
  private static final int BIT_STRING = 0x03;
  private static final int OCTET_STRING = 0x04;
  private static final int OBJECT_ID = 0x06;
  private static final int UTF8_STRING = 0x0c;
  private static final int UTC_TIME = 0x17;
  private static final int GENERALIZED_TIME = 0x18;
  private static final int SEQUENCE = 0x30;
  private static final int SET = 0x31;
  private static final int VERSION = 0xa0;
  private static final int EXTENSIONS = 0xa3;

  private static final ByteString VERSION_3 = der(VERSION, der(INTEGER, hex("02")));
  private static final ByteString SERIAL = der(INTEGER, hex("01"));
  private static final ByteString COMMON_NAME = der(OBJECT_ID, hex("550403"));
  private static final ByteString NAME =
      der(SEQUENCE, der(SET, der(SEQUENCE, COMMON_NAME, der(UTF8_STRING, text("tactus")))));

  /** Empty basic constraints. Chromium refuses a certificate that has no extension. */
  private static final ByteString NO_AUTHORITY =
      der(
          EXTENSIONS,
          der(
              SEQUENCE,
              der(SEQUENCE, der(OBJECT_ID, hex("551d13")), der(OCTET_STRING, der(SEQUENCE)))));

  private ThrowawayIdentity() {}

  /** An Ed25519 key, whose certificate never expires. */
  public static TlsIdentity ed25519() throws GeneralSecurityException {
    KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    return sign(keys, "Ed25519", "2b6570", Instant.EPOCH, Instant.parse("9999-12-31T23:59:59Z"));
  }

  /** A key on the curve P-256, the one kind that every browser takes by its certificate's hash. */
  public static TlsIdentity ecdsa(Instant from, Instant until) throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return sign(generator.generateKeyPair(), "SHA256withECDSA", "2a8648ce3d040302", from, until);
  }

  private static TlsIdentity sign(
      KeyPair keys, String algorithm, String algorithmId, Instant from, Instant until)
      throws GeneralSecurityException {
    ByteString signedWith = der(SEQUENCE, der(OBJECT_ID, hex(algorithmId)));
    ByteString validity = der(SEQUENCE, time(from), time(until));
    ByteString publicKey = ByteString.copyFrom(keys.getPublic().getEncoded());
    ByteString body =
        der(SEQUENCE, VERSION_3, SERIAL, signedWith, NAME, validity, NAME, publicKey, NO_AUTHORITY);

    Signature signer = Signature.getInstance(algorithm);
    signer.initSign(keys.getPrivate());
    signer.update(body.toByteArray());
    ByteString signature = der(BIT_STRING, hex("00"), ByteString.copyFrom(signer.sign()));

    Certificate certificate =
        CertificateFactory.getInstance("X.509")
            .generateCertificate(der(SEQUENCE, body, signedWith, signature).newInput());
    return new TlsIdentity(keys.getPrivate(), List.of((X509Certificate) certificate));
  }

  /** Years before 2050 must have two digits. */
  private static ByteString time(Instant instant) {
    OffsetDateTime utc = instant.atOffset(ZoneOffset.UTC);
    ByteString digits =
        text(DateTimeFormatter.ofPattern("uuuuMMddHHmmssX", Locale.ROOT).format(utc));
    return utc.getYear() < 2050
        ? der(UTC_TIME, digits.substring(2))
        : der(GENERALIZED_TIME, digits);
  }

  /** One DER value, of under 64 KiB. */
  private static ByteString der(int tag, ByteString... parts) {
    ByteString content = ByteString.copyFrom(List.of(parts));
    int size = content.size();
    String length = size < 0x80 ? "%02x" : size < 0x100 ? "81%02x" : "82%04x";
    return hex("%02x".formatted(tag) + length.formatted(size)).concat(content);
  }

  private static ByteString hex(String digits) {
    return ByteString.fromHex(digits);
  }

  private static ByteString text(String text) {
    return ByteString.copyFrom(text, US_ASCII);
  }
}
