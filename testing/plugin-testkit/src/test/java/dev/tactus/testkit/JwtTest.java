package dev.tactus.testkit;

import static dev.tactus.testkit.RawClient.LOGIN;
import static dev.tactus.testkit.RawClient.SESSION;
import static dev.tactus.testkit.RawClient.outcome;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedStage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.tactus.api.Login;
import dev.tactus.api.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JwtTest extends PlayersFixture {
  private static final String SECRET = "0123456789abcdef".repeat(4);
  private static final String BAD = "401 bad_token";
  private static final String UNAVAILABLE = "503 keys_unavailable";

  private final AtomicInteger fetches = new AtomicInteger();
  private volatile String published = "";
  private HttpServer issuer;

  @BeforeEach
  void nameTheParties() {
    set("issuer", "https://id.example");
    set("audience", "game");
  }

  @AfterEach
  void stopTheIssuer() {
    if (issuer != null) {
      issuer.stop(0);
    }
  }

  @Test
  void aSubjectIsOnePlayerAndGatesSeeItsClaims() throws JOSEException {
    startWithSecret();
    List<Login> logins = new ArrayList<>();
    inGame(
        game ->
            game.players()
                .gate(
                    login -> {
                      logins.add(login);
                      return completedStage(Verdict.ALLOW);
                    }));
    attempt(hmac(claims().claim("role", "judge")));
    attempt(hmac(claims().audience(List.of("forum", "game"))));
    attempt(hmac(claims().subject("bob")));

    assertThat(logins).map(Login::subject).containsExactly("ann", "ann", "bob");
    assertThat(logins.get(0).claims()).containsEntry("role", "judge");
    assertThat(logins.get(0).player())
        .isEqualTo(logins.get(1).player())
        .isNotEqualTo(logins.get(2).player());
  }

  @Test
  void aTokenExpiresByTheNodesClockWithLeeway() throws JOSEException {
    startWithSecret();
    String token = hmac(claims());
    node.advance(Duration.ofSeconds(60 + 29));

    assertThat(attempt(token)).isEqualTo("200");
    node.advance(Duration.ofSeconds(2));
    assertThat(attempt(token)).isEqualTo("401 token_expired");
  }

  @Test
  void wrongClaimsAreRefused() throws JOSEException {
    startWithSecret();
    for (JWTClaimsSet.Builder wrong :
        List.of(
            claims().issuer("https://other.example"),
            claims().issuer(null),
            claims().audience("forum"),
            claims().audience((String) null),
            claims().expirationTime(null),
            claims().claim("exp", "never"),
            claims().notBeforeTime(Date.from(node.now().plusSeconds(40))),
            claims().subject(null),
            claims().subject("x".repeat(401)),
            claims().claim("padding", "x".repeat(16_384)))) {
      assertThat(attempt(hmac(wrong))).as("%s", wrong.getClaims().keySet()).isEqualTo(BAD);
    }
  }

  @Test
  void onlyTheConfsKeyAndAlgorithmCount() throws JOSEException {
    startWithSecret();

    assertThat(
            Stream.of(
                    "",
                    "a.b.c",
                    new PlainJWT(claims().build()).serialize(),
                    sign(JWSAlgorithm.HS512, null, new MACSigner(SECRET), claims()),
                    sign(JWSAlgorithm.HS256, null, new MACSigner(SECRET + "!"), claims()))
                .map(this::attempt))
        .containsOnly(BAD);
  }

  @Test
  void aPublicKeyChecksSignaturesAndIsNoSecret() throws JOSEException {
    RSAKey key = new RSAKeyGenerator(2048).generate();
    String pem =
        "-----BEGIN PUBLIC KEY-----\r\n"
            + Base64.getMimeEncoder().encodeToString(key.toPublicKey().getEncoded())
            + "\r\n-----END PUBLIC KEY-----\r\n";
    set("algorithm", "RS256");
    set("public_key", pem);
    start();

    assertThat(attempt(sign(JWSAlgorithm.RS256, null, new RSASSASigner(key), claims())))
        .isEqualTo("200");
    assertThat(attempt(sign(JWSAlgorithm.HS256, null, new MACSigner(pem), claims())))
        .isEqualTo(BAD);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          secret=hush                             | algorithm is required
          algorithm=none                          | algorithm
          algorithm=HS256 secret=hush             | 32 or more bytes
          algorithm=RS256 secret=hush             | either a public_key or a jwks_url
          algorithm=RS256 public_key=hush         | BEGIN PUBLIC KEY
          algorithm=RS256 jwks_url=keys.json      | http or https
          """)
  void aWrongConfStopsTheNodeWithoutQuotingTheSecret(String settings, String complaint) {
    for (String setting : settings.split(" ", -1)) {
      String[] keyAndValue = setting.split("=", 2);
      set(keyAndValue[0], keyAndValue[1]);
    }

    assertThatThrownBy(this::start)
        .hasMessageContainingAll("plugins.auth.jwt", complaint)
        .hasMessageNotContaining("hush");
  }

  @Test
  void publishedKeysAreFetchedOnceAndAgainWhenTheyChange() throws Exception {
    ECKey first = publishKey("first");
    startWithIssuer();
    assertThat(List.of(attempt(first), attempt(first))).containsOnly("200");

    ECKey second = publishKey("second");
    assertThat(List.of(attempt(second), attempt(second))).containsOnly(BAD);
    assertThat(fetches).hasValue(1);

    node.advance(Duration.ofSeconds(10));
    assertThat(List.of(attempt(second), attempt(first))).containsExactly("200", BAD);
    assertThat(fetches).hasValue(2);
  }

  @Test
  void aWithdrawnKeyIsDistrustedWithinTenMinutes() throws Exception {
    ECKey withdrawn = publishKey("only");
    startWithIssuer();
    assertThat(attempt(withdrawn)).isEqualTo("200");
    publishKey("only");
    node.stall(Duration.ofMinutes(10));

    assertThat(attempt(withdrawn)).isEqualTo(BAD);
  }

  @Test
  void knownKeysLastThroughADayOfOutage() throws Exception {
    ECKey known = publishKey("known");
    startWithIssuer();
    assertThat(attempt(known)).isEqualTo("200");
    ECKey unknown = publishKey("unknown");
    published = "<html>Back soon</html>";
    node.stall(Duration.ofHours(23));

    assertThat(List.of(attempt(known), attempt(unknown))).containsExactly("200", UNAVAILABLE);
    assertThat(logged("could not be fetched")).hasSize(1);
    node.stall(Duration.ofHours(1));
    assertThat(attempt(known)).isEqualTo(UNAVAILABLE);
  }

  private void set(String key, String value) {
    builder.set("plugins.auth.jwt." + key, value);
  }

  private void startWithSecret() {
    set("algorithm", "HS256");
    set("secret", SECRET);
    start();
  }

  private void startWithIssuer() throws IOException {
    issuer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    issuer.createContext(
        "/keys",
        exchange -> {
          fetches.incrementAndGet();
          exchange.sendResponseHeaders(200, 0);
          try (OutputStream body = exchange.getResponseBody()) {
            body.write(published.getBytes(UTF_8));
          }
        });
    issuer.start();
    set("algorithm", "ES256");
    set("jwks_url", "http://127.0.0.1:" + issuer.getAddress().getPort() + "/keys");
    start();
  }

  private ECKey publishKey(String id) throws JOSEException {
    ECKey key = new ECKeyGenerator(Curve.P_256).keyID(id).generate();
    published = new JWKSet(key).toString();
    return key;
  }

  private JWTClaimsSet.Builder claims() {
    return new JWTClaimsSet.Builder()
        .issuer("https://id.example")
        .audience("game")
        .subject("ann")
        .expirationTime(Date.from(node.now().plusSeconds(60)));
  }

  private static String hmac(JWTClaimsSet.Builder claims) throws JOSEException {
    return sign(JWSAlgorithm.HS256, null, new MACSigner(SECRET), claims);
  }

  private static String sign(
      JWSAlgorithm algorithm, String keyId, JWSSigner signer, JWTClaimsSet.Builder claims)
      throws JOSEException {
    SignedJWT token =
        new SignedJWT(new JWSHeader.Builder(algorithm).keyID(keyId).build(), claims.build());
    token.sign(signer);
    return token.serialize();
  }

  private String attempt(ECKey key) throws JOSEException {
    return attempt(sign(JWSAlgorithm.ES256, key.getKeyID(), new ECDSASigner(key), claims()));
  }

  /** A fetch takes real time, during which the node's clock stands still. */
  private String attempt(String token) {
    RawClient client = connect();
    int index = client.write(SESSION, LOGIN, Map.of("method", "jwt", "token", token));
    return outcome(
        await()
            .pollInSameThread()
            .pollDelay(Duration.ZERO)
            .atMost(Duration.ofMinutes(1))
            .until(() -> client.answer(index), Optional::isPresent)
            .orElseThrow());
  }
}
