package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.core.net.TlsIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsFilesTest {
  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() throws Exception {
    SelfSigned.in(folder);
    for (String kind : new String[] {"EC", "RSA"}) {
      byte[] key = KeyPairGenerator.getInstance(kind).generateKeyPair().getPrivate().getEncoded();
      SelfSigned.pem(folder.resolve(kind + ".pem"), "PRIVATE KEY", key);
    }
    Files.writeString(folder.resolve("empty.pem"), "");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      textBlock =
          """
          cert.pem,  EC.pem,    tls: the key in .*EC.pem doesn't match .* in .*cert.pem
          cert.pem,  RSA.pem,   tls: the key in .*RSA.pem doesn't match .* in .*cert.pem
          cert.pem,  gone.pem,  tls.key: .*gone.pem doesn't exist
          gone.pem,  key.pem,   tls.certificate: .*gone.pem doesn't exist
          cert.pem,  cert.pem,  tls.key: .*cert.pem holds no .* PKCS#8 PEM
          empty.pem, key.pem,   tls.certificate: .*empty.pem holds no certificate in PEM
          """)
  void eachMistakeIsNamed(String certificate, String key, String sentence) {
    assertThatThrownBy(
            () -> TlsIdentity.read("tls", folder.resolve(certificate), folder.resolve(key)))
        .hasMessageMatching(sentence);
  }

  @Test
  void aKeyThatDoesNotMatchFailsTheCheckAndTheBoot() throws IOException {
    try (ServerProcess server = new ServerProcess(folder)) {
      server.set("listeners.web.tls.certificate", folder.resolve("cert.pem"));
      server.set("listeners.web.tls.key", folder.resolve("EC.pem"));
      for (String command : new String[] {"check", "run"}) {
        TactusCommand.Result result = server.run(command);

        assertThat(result.status()).isNotZero();
        assertThat(result.err())
            .contains("listeners.web.tls: the key in", "doesn't match")
            .doesNotContain("Exception");
      }
    }
  }
}
