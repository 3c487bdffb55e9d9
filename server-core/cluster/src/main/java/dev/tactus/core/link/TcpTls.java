package dev.tactus.core.link;

import com.google.protobuf.ByteString;
import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.net.ThrowawayIdentity;
import dev.tactus.core.net.TlsIdentity;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * The TLS 1.3 under every link. Without {@code cluster.tls} a node shows a throwaway certificate,
 * and accepts any. That is safe because the {@link Handshake} signs the listener's certificate with
 * the secret, as SCRAM does with RFC 5929's channel binding: a relay has to show a certificate of
 * its own, and the two ends then sign different ones. Safe on any thread.
 */
public final class TcpTls {
  /** A channel that is aborted must not wait for a node that has stopped reading. */
  private static final long CLOSE_MILLIS = 100;

  private static final String PROTOCOL = "TLSv1.3";
  private static final String CIPHER = "TLS_AES_128_GCM_SHA256";
  private static final char[] NO_PASSWORD = {};

  /** The JDK's own, since Netty's builder slows the start by reading the system's certificates. */
  private final SSLContext context;

  private final boolean checksCertificates;

  /**
   * Reads the conf's files, if it names any.
   *
   * @throws ConfException if they can't be used
   */
  public TcpTls(ClusterConf.@Nullable Tls files) {
    checksCertificates = files != null;
    try {
      TlsIdentity own =
          files == null
              ? ThrowawayIdentity.ed25519()
              : TlsIdentity.read("cluster.tls", files.certificate(), files.key());
      TrustManagerFactory trust =
          files == null ? InsecureTrustManagerFactory.INSTANCE : trusting(files.trust());
      context = SSLContext.getInstance(PROTOCOL);
      context.init(showing(own).getKeyManagers(), trust.getTrustManagers(), null);
    } catch (GeneralSecurityException | IOException unusable) {
      throw new ConfException("TLS between nodes can't be set up: " + unusable.getMessage());
    }
  }

  private static KeyManagerFactory showing(TlsIdentity own)
      throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    store.setKeyEntry("own", own.key(), NO_PASSWORD, own.chain().toArray(Certificate[]::new));
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, NO_PASSWORD);
    return keys;
  }

  /** No name in a certificate is checked, since the secret says who belongs. */
  private static TrustManagerFactory trusting(Path file)
      throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    for (Certificate trusted : TlsIdentity.readCertificates("cluster.tls.trust", file)) {
      store.setCertificateEntry("trusted " + store.size(), trusted);
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    return trust;
  }

  /** It is only in memory, and PKCS12 would slow the start by stretching a password. */
  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }

  SslHandler newHandler(boolean isDialler) {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(isDialler);
    engine.setNeedClientAuth(checksCertificates);
    engine.setEnabledProtocols(new String[] {PROTOCOL});
    engine.setEnabledCipherSuites(new String[] {CIPHER});
    SslHandler handler = new SslHandler(engine);
    handler.setCloseNotifyFlushTimeoutMillis(CLOSE_MILLIS);
    return handler;
  }

  /** The listener's certificate, as this end of an established connection has it. */
  static ByteString bindingOf(SSLEngine engine) throws IOException {
    SSLSession session = engine.getSession();
    Certificate[] chain =
        engine.getUseClientMode() ? session.getPeerCertificates() : session.getLocalCertificates();
    try {
      return ByteString.copyFrom(chain[0].getEncoded());
    } catch (CertificateEncodingException malformed) {
      throw new SSLException(malformed);
    }
  }
}
