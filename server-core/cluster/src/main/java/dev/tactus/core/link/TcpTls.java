package dev.tactus.core.link;

import com.google.protobuf.ByteString;
import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.net.TlsIdentity;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProtocols;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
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

  private final SslContext server;
  private final SslContext client;

  /**
   * Reads the conf's files, if it names any.
   *
   * @throws ConfException if they can't be used
   */
  public TcpTls(ClusterConf.@Nullable Tls files) {
    try {
      TlsIdentity own =
          files == null
              ? ThrowawayIdentity.make()
              : TlsIdentity.read("cluster.tls", files.certificate(), files.key());
      SslContextBuilder listener = SslContextBuilder.forServer(own.key(), own.chain());
      SslContextBuilder dialler = SslContextBuilder.forClient();
      if (files == null) {
        listener.trustManager(InsecureTrustManagerFactory.INSTANCE);
        dialler.trustManager(InsecureTrustManagerFactory.INSTANCE);
      } else {
        List<X509Certificate> trusted =
            TlsIdentity.readCertificates("cluster.tls.trust", files.trust());
        listener.trustManager(trusted).clientAuth(ClientAuth.REQUIRE);
        dialler.trustManager(trusted).keyManager(own.key(), own.chain());
      }
      server = build(listener);
      // No name is checked, since the secret says who belongs.
      client = build(dialler.endpointIdentificationAlgorithm(null));
    } catch (GeneralSecurityException | SSLException unusable) {
      throw new ConfException("TLS between nodes can't be set up: " + unusable.getMessage());
    }
  }

  private static SslContext build(SslContextBuilder builder) throws SSLException {
    // The key store is only in memory, and PKCS12 would slow the start by stretching a password.
    return builder.protocols(SslProtocols.TLS_v1_3).keyStoreType("JKS").build();
  }

  SslHandler newHandler(boolean isDialler, ByteBufAllocator allocator) {
    SslHandler handler = (isDialler ? client : server).newHandler(allocator);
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
