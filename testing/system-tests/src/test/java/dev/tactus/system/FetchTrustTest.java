package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.core.io.Fetcher;
import dev.tactus.core.io.RealWeb;
import dev.tactus.core.service.Simulation;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.HttpsURLConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FetchTrustTest {
  private final Simulation clock = new Simulation();
  private final Fetcher fetcher = new Fetcher(clock, new RealWeb(Runnable::run, 1000));

  @Test
  void anUnknownCertificateIsRefusedAndTheFailureNamesNoHost(@TempDir Path folder)
      throws Exception {
    SelfSigned tls = SelfSigned.in(folder);
    HttpsServer server = serve(tls);
    try {
      String address = "https://127.0.0.1:" + server.getAddress().getPort() + "/";
      var trusting = (HttpsURLConnection) URI.create(address).toURL().openConnection();
      trusting.setSSLSocketFactory(tls.trust().getSocketFactory());
      assertThat(trusting.getResponseCode()).isEqualTo(404);

      assertThat(fetcher.fetch(HttpRequest.of("GET", address)))
          .failsWithin(TactusCommand.PATIENCE)
          .withThrowableThat()
          .havingRootCause()
          .withMessage("Another server could not be reached.");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aFileIsNotFetched(@TempDir Path folder) throws IOException {
    String file = Files.writeString(folder.resolve("notes"), "private").toUri().toString();
    assertThatThrownBy(() -> fetcher.fetch(HttpRequest.of("GET", file)))
        .hasMessageContaining("scheme");
  }

  private static HttpsServer serve(SelfSigned tls) throws IOException {
    var context =
        (JdkSslContext)
            SslContextBuilder.forServer(tls.certificate().toFile(), tls.key().toFile())
                .sslProvider(SslProvider.JDK)
                .build();
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(context.context()));
    server.start();
    return server;
  }
}
