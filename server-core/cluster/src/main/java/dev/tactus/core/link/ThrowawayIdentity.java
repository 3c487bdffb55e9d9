package dev.tactus.core.link;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import dev.tactus.core.net.TlsIdentity;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;

/**
 * Makes a random key and a self-signed certificate for it. The JDK has no API that writes one, so
 * this lays out the fields that RFC 5280 requires.
 */
final class ThrowawayIdentity {
  private static final String ALGORITHM = "Ed25519";

  private static final int INTEGER = 0x02;
  private static final int BIT_STRING = 0x03;
  private static final int OBJECT_ID = 0x06;
  private static final int UTF8_STRING = 0x0c;
  private static final int UTC_TIME = 0x17;
  private static final int GENERALIZED_TIME = 0x18;
  private static final int SEQUENCE = 0x30;
  private static final int SET = 0x31;

  private static final ByteString ED25519 = der(SEQUENCE, der(OBJECT_ID, hex("2b6570")));
  private static final ByteString COMMON_NAME = der(OBJECT_ID, hex("550403"));
  private static final ByteString NAME =
      der(SEQUENCE, der(SET, der(SEQUENCE, COMMON_NAME, der(UTF8_STRING, text("tactus")))));
  private static final ByteString ALWAYS_VALID =
      der(
          SEQUENCE,
          der(UTC_TIME, text("700101000000Z")),
          der(GENERALIZED_TIME, text("99991231235959Z")));

  private ThrowawayIdentity() {}

  static TlsIdentity make() throws GeneralSecurityException {
    KeyPair keys = KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
    ByteString serial = der(INTEGER, hex("01"));
    ByteString publicKey = ByteString.copyFrom(keys.getPublic().getEncoded());
    ByteString body = der(SEQUENCE, serial, ED25519, NAME, ALWAYS_VALID, NAME, publicKey);

    Signature signer = Signature.getInstance(ALGORITHM);
    signer.initSign(keys.getPrivate());
    signer.update(body.toByteArray());
    ByteString signature = der(BIT_STRING, hex("00"), ByteString.copyFrom(signer.sign()));

    Certificate certificate =
        CertificateFactory.getInstance("X.509")
            .generateCertificate(der(SEQUENCE, body, ED25519, signature).newInput());
    return new TlsIdentity(keys.getPrivate(), List.of((X509Certificate) certificate));
  }

  /** One DER value. All of this certificate's are under 256 bytes. */
  private static ByteString der(int tag, ByteString... parts) {
    ByteString content = ByteString.copyFrom(List.of(parts));
    String head = content.size() < 0x80 ? "%02x%02x" : "%02x81%02x";
    return hex(head.formatted(tag, content.size())).concat(content);
  }

  private static ByteString hex(String digits) {
    return ByteString.fromHex(digits);
  }

  private static ByteString text(String text) {
    return ByteString.copyFrom(text, US_ASCII);
  }
}
