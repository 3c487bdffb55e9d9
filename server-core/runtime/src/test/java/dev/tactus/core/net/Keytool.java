package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;

/** Makes certificates as an operator might have them. */
public final class Keytool {
  private static final String PASSWORD = "not-a-secret";

  private Keytool() {}

  /** The names are as in {@code dns:game.example,ip:192.0.2.1}. */
  public static TlsIdentity identityFor(Path folder, String algorithm, String names)
      throws Exception {
    Path file = folder.resolve("tls.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    String words =
        "-genkeypair -alias tls -dname CN=test -keyalg %s -ext san=%s -storepass %s"
            .formatted(algorithm, names, PASSWORD);
    ProcessBuilder command = new ProcessBuilder(keytool, "-keystore", file.toString());
    command.command().addAll(List.of(words.split(" ")));
    assertThat(command.start().waitFor()).as("keytool's status").isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    return new TlsIdentity(
        (PrivateKey) store.getKey("tls", PASSWORD.toCharArray()),
        List.of((X509Certificate) store.getCertificate("tls")));
  }
}
