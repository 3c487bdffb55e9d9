package dev.tactus.core.net;

import dev.tactus.core.config.ConfException;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.util.List;

/** A certificate chain, and the private key of its first certificate. */
public record TlsIdentity(PrivateKey key, List<X509Certificate> chain) {
  /**
   * Reads both PEM files. TLS itself would accept a wrong key, and then fail every handshake.
   *
   * @param section the conf's section that names the files, for the message
   * @throws ConfException if a file is missing or malformed, or if the two don't belong together
   */
  public static TlsIdentity read(String section, Path certificate, Path key) {
    TlsIdentity identity =
        new TlsIdentity(
            Pem.key(section + ".key", key), Pem.chain(section + ".certificate", certificate));
    if (!identity.isPair()) {
      throw new ConfException(
          "%s: the key in %s doesn't match the first certificate in %s"
              .formatted(section, key, certificate));
    }
    return identity;
  }

  /** Reads a PEM file of certificates, or throws a {@link ConfException} that names the setting. */
  public static List<X509Certificate> readCertificates(String setting, Path file) {
    return Pem.chain(setting, file);
  }

  private boolean isPair() {
    try {
      Signature signature =
          Signature.getInstance(
              "SHA256with" + (key.getAlgorithm().equals("EC") ? "ECDSA" : key.getAlgorithm()));
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(chain.get(0).getPublicKey());
      return signature.verify(signed);
    } catch (InvalidKeyException | SignatureException ofAnotherKind) {
      return false;
    } catch (GeneralSecurityException unsupported) {
      throw new ConfException("a TLS key can't be used: " + unsupported.getMessage());
    }
  }

  @Override
  public String toString() {
    return chain.get(0).getSubjectX500Principal().toString();
  }

  /** Netty offers its PEM readers only to subclasses. */
  private abstract static class Pem extends SslContext {
    static PrivateKey key(String setting, Path file) {
      requireReadable(setting, file);
      try {
        return toPrivateKey(file.toFile(), null);
      } catch (GeneralSecurityException | IOException | IllegalArgumentException malformed) {
        throw new ConfException(
            setting + ": " + file + " holds no RSA or EC key in unencrypted PKCS#8 PEM");
      }
    }

    static List<X509Certificate> chain(String setting, Path file) {
      requireReadable(setting, file);
      try {
        return List.of(toX509Certificates(file.toFile()));
      } catch (GeneralSecurityException | IllegalArgumentException malformed) {
        throw new ConfException(setting + ": " + file + " holds no certificate in PEM");
      }
    }

    private static void requireReadable(String setting, Path file) {
      if (!Files.isReadable(file)) {
        throw new ConfException(
            setting + ": " + file + (Files.notExists(file) ? " doesn't exist" : " can't be read"));
      }
    }
  }
}
