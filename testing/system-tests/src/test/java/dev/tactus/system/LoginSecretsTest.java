package dev.tactus.system;

import static dev.tactus.system.Switchboard.outcome;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No secret of a login reaches the log or the disk, however loud the log and bad the request. */
class LoginSecretsTest {
  private static final int SESSION = 1001;
  private static final int LOGIN = 2;
  private static final int RESUME = 3;
  private static final int LINK = 5;
  private static final int TICKET = 6;
  private static final String DEVICE = "DeviceSecretOfTheGuest";
  private static final String PASSWORD = "PasswordOfTheAccount";
  private static final String MISTAKEN = "SecretInABadRequest";
  private static final String SIGNING_KEY = "SigningKeyOfTheIssuer0123456789ab";

  private static final List<String> BAD_DATA =
      List.of(
          "{'method':'guest','device':SECRET}",
          "{'method':'guest','device':'SECRET",
          "{'method':'guest','device':['SECRET']}",
          "{'method':'guest','device':'SECRET','protocol':'SECRET'}",
          "{'method':'SECRET','resume':'SECRET'}",
          "{'method':'password','username':'ann','password':'SECRET'}",
          "{'method':'password','username':'ann','password':'SECRET','create':'SECRET'}",
          "{'method':'jwt','token':'SECRET.SECRET.SECRET','seq':'SECRET'}",
          "'SECRET'");

  @TempDir Path folder;
  private final List<String> secrets =
      new ArrayList<>(List.of(DEVICE, PASSWORD, MISTAKEN, SIGNING_KEY));

  @Test
  void secretsShowNeitherInTheLogNorInTheData() throws Exception {
    try (ServerProcess server = loudServer().start()) {
      JsonNode welcome;
      try (WireClient client = WireClient.pack(server.tcpPort())) {
        welcome = logInEveryWay(client);
        takeTicket(client);
        for (String data : BAD_DATA) {
          sendBadRequests(client, data);
          // One connection may not make all these errors before its login.
          try (WireClient stranger = WireClient.webSocket(server.webPort())) {
            sendBadRequests(stranger, data);
          }
        }
      }
      try (WireClient wrongPort = WireClient.pack(server.webPort())) {
        wrongPort.sendText("{\"device\":\"" + MISTAKEN + "\", \"method\": \"guest\"}\r\n\r\n");
        wrongPort.wire.input.readAllBytes();
      }
      String player = welcome.path("player").asText();
      callAsAGuest(server);
      server.awaitLog("out 1001/4");
      server.kill();
      assertNoSecrets(server, player);

      server.start();
      try (WireClient client = WireClient.pack(server.tcpPort())) {
        Object resume = Map.of("resume", welcome.path("resume"));
        assertThat(enter(client, RESUME, resume).path("resync").asBoolean()).isTrue();
      }
      assertThat(server.stop()).isZero();
      assertNoSecrets(server, player);
    }
  }

  private ServerProcess loudServer() throws IOException {
    return new ServerProcess(folder)
        .set("listeners.udp.transport", "udp")
        .set("debug", true)
        .set("log.level", "trace")
        .set("log.levels", "{traffic: trace, net: trace}")
        .set("plugins.auth.password.cost", 4)
        .set("plugins.auth.jwt", "{algorithm: HS256, issuer: id, audience: game}")
        .set("plugins.auth.jwt.secret", SIGNING_KEY);
  }

  /** Returns the reply to the last, which is another player's than the guest's. */
  private JsonNode logInEveryWay(WireClient client) throws Exception {
    JsonNode guest = enter(client, LOGIN, Map.of("method", "guest", "device", DEVICE));
    enter(client, RESUME, Map.of("resume", guest.path("resume")));
    Object account =
        Map.of("method", "password", "username", "ann", "password", PASSWORD, "create", true);
    assertThat(outcome(client.request(SESSION, LINK, account))).isEqualTo("200");
    enter(client, LOGIN, Map.of("method", "password", "username", "ann", "password", PASSWORD));
    return enter(client, LOGIN, Map.of("method", "jwt", "token", token()));
  }

  private JsonNode enter(WireClient client, int action, Object data) throws IOException {
    JsonNode reply = client.request(SESSION, action, data);
    assertThat(outcome(reply)).isEqualTo("200");
    secrets.add(reply.at("/data/resume").asText().split("\\.", -1)[1]);
    return reply.path("data");
  }

  private void takeTicket(WireClient client) throws IOException {
    JsonNode ticket = client.request(SESSION, TICKET, Map.of("transport", "udp")).path("data");
    secrets.add(ticket.required("client_key").asText());
    secrets.add(ticket.required("server_key").asText());
  }

  private static void sendBadRequests(WireClient client, String data) throws IOException {
    for (int action : List.of(LOGIN, RESUME, LINK, 99)) {
      String frame = "{'type':1001,'action':" + action + ",'index':1,'data':" + data + "}";
      client.sendText(frame.replace('\'', '"').replace("SECRET", MISTAKEN));
      assertThat(client.next().path("code").asInt()).as(frame).isBetween(400, 404);
    }
  }

  /** Calls the logout, which needs a login. */
  private static void callAsAGuest(ServerProcess server) throws IOException {
    String port = "" + server.tcpPort();
    TactusCommand.Result refused = server.run("call", "--port", port, "--device", "x", "1001", "4");
    assertThat(refused.status()).isOne();
    assertThat(refused.out()).contains("bad_device");

    TactusCommand.Result done = server.run("call", "--port", port, "--device", DEVICE, "1001", "4");
    assertThat(done.status()).isZero();
    assertThat(done.out().lines()).singleElement().asString().contains("\"action\":4");
  }

  private String token() throws GeneralSecurityException {
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String signed =
        Stream.of("{'alg':'HS256'}", "{'iss':'id','aud':'game','sub':'bob','exp':99999999999}")
            .map(part -> base64.encodeToString(part.replace('\'', '"').getBytes(UTF_8)))
            .collect(Collectors.joining("."));
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(SIGNING_KEY.getBytes(UTF_8), "HmacSHA256"));
    String signature = base64.encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
    secrets.add(signature);
    return signed + "." + signature;
  }

  private void assertNoSecrets(ServerProcess server, String player) throws IOException {
    StringBuilder data = new StringBuilder();
    try (Stream<Path> files = Files.walk(server.dataDir())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        data.append(Files.readString(file, ISO_8859_1));
      }
    }
    // What isn't secret is found, so a secret would be too.
    assertThat(data.indexOf(player)).isPositive();
    assertThat(server.log()).contains("out 1001/3");

    assertThat(secrets).noneMatch(secret -> data.indexOf(secret) >= 0);
    assertThat((server.banner() + server.log()).lines())
        .noneMatch(line -> secrets.stream().anyMatch(secret -> quotes(line, secret)));
  }

  private static boolean quotes(String line, String secret) {
    String text = line.toLowerCase(Locale.ROOT);
    return text.contains(secret.toLowerCase(Locale.ROOT))
        || text.contains(HexFormat.of().formatHex(secret.getBytes(UTF_8)));
  }
}
