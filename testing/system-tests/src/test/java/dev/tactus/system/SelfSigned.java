package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A fresh certificate for loopback as PEM files, and a client's context that trusts only it. */
record SelfSigned(Path certificate, Path key, SSLContext trust) {
  private static final String PASSWORD = "not-a-secret";

  static SelfSigned in(Path folder) throws IOException, GeneralSecurityException {
    Path file = folder.resolve("tls.p12");
    ProcessBuilder keytool =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-keystore",
            file.toString(),
            "-storepass",
            PASSWORD);
    keytool
        .command()
        .addAll(
            List.of(
                "-genkeypair -alias tls -keyalg EC -dname CN=test -ext san=ip:127.0.0.1"
                    .split(" ")));
    assertThat(keytool.start().onExit().join().exitValue()).as("keytool's status").isZero();

    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
    trusted.init(store);
    SSLContext trust = SSLContext.getInstance("TLS");
    trust.init(null, trusted.getTrustManagers(), null);
    return new SelfSigned(
        pem(folder.resolve("cert.pem"), "CERTIFICATE", store.getCertificate("tls").getEncoded()),
        pem(
            folder.resolve("key.pem"),
            "PRIVATE KEY",
            store.getKey("tls", PASSWORD.toCharArray()).getEncoded()),
        trust);
  }

  static Path pem(Path file, String label, byte[] content) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(content);
    return Files.writeString(
        file, "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, text, label));
  }
}
