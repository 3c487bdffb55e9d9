package dev.tactus.redis;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Makes the sockets that the TLS settings describe. Jedis has them check the host's name. */
final class TlsSockets {
  private TlsSockets() {}

  static SSLSocketFactory of(Settings.Tls tls) throws IOException {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          tls.keystore() == null
              ? null
              : identity(
                  tls.keystore(),
                  Objects.requireNonNullElse(tls.keystorePassword(), "").toCharArray()),
          tls.ca() == null ? null : trust(tls.ca()),
          null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException | IOException | IllegalArgumentException unusable) {
      throw new IOException("The files of plugins.redis.tls can't be used: " + unusable, unusable);
    }
  }

  private static KeyManager[] identity(Path file, char[] password)
      throws GeneralSecurityException, IOException {
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(file.toFile(), password), password);
    return keys.getKeyManagers();
  }

  private static TrustManager[] trust(Path file) throws GeneralSecurityException, IOException {
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    try (InputStream pem = Files.newInputStream(file)) {
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        trusted.setCertificateEntry("ca" + trusted.size(), certificate);
      }
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(trusted);
    return trust.getTrustManagers();
  }
}
