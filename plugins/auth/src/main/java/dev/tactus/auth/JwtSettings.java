package dev.tactus.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.api.Secret;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conf's section {@code plugins.auth.jwt}. */
record JwtSettings(
    boolean enabled,
    @Nullable Algorithm algorithm,
    @Secret @Nullable String secret,
    @Nullable String publicKey,
    @Nullable String jwksUrl,
    @Nullable String issuer,
    @Nullable String audience,
    String provider,
    Duration leeway) {
  private static final Pattern PROVIDER = Pattern.compile("[\\w.-]{1,64}");

  enum Algorithm {
    HS256,
    HS384,
    HS512,
    RS256,
    RS384,
    RS512,
    PS256,
    PS384,
    PS512,
    ES256,
    ES384,
    ES512;

    boolean isHmac() {
      return name().startsWith("HS");
    }

    boolean isElliptic() {
      return name().startsWith("ES");
    }

    int hashBytes() {
      return Integer.parseInt(name().substring(2)) / Byte.SIZE;
    }
  }

  JwtSettings {
    boolean begun =
        Stream.of(algorithm, secret, publicKey, jwksUrl, issuer, audience)
            .anyMatch(Objects::nonNull);
    if (enabled && begun) {
      if (algorithm == null) {
        throw new IllegalArgumentException("algorithm is required, such as RS256");
      }
      require(issuer != null && !issuer.isBlank(), "issuer is required");
      require(audience != null && !audience.isBlank(), "audience is required");
      checkKey(algorithm, secret, publicKey, jwksUrl);
      require(
          PROVIDER.matcher(provider).matches()
              && !provider.equals(GuestAuthenticator.METHOD)
              && !provider.equals(PasswordAuthenticator.METHOD),
          "provider must be a word other than guest and password");
      require(leeway.toHours() < 1, "leeway must be under 1h");
    }
  }

  boolean isOn() {
    return enabled && algorithm != null;
  }

  private static void checkKey(
      Algorithm algorithm,
      @Nullable String secret,
      @Nullable String publicKey,
      @Nullable String jwksUrl) {
    if (algorithm.isHmac()) {
      require(publicKey == null && jwksUrl == null, algorithm + " takes only a secret");
      require(
          secret != null && secret.getBytes(UTF_8).length >= algorithm.hashBytes(),
          "secret must have " + algorithm.hashBytes() + " or more bytes for " + algorithm);
      return;
    }
    require(
        secret == null && (publicKey == null) != (jwksUrl == null),
        algorithm + " takes either a public_key or a jwks_url");
    if (publicKey != null) {
      PublicKeys.parse(publicKey, algorithm);
    }
    if (jwksUrl != null) {
      require(
          jwksUrl.matches("https?://\\S+") && URI.create(jwksUrl).getHost() != null,
          "jwks_url must be an http or https address");
    }
  }

  private static void require(boolean holds, String complaint) {
    if (!holds) {
      throw new IllegalArgumentException(complaint);
    }
  }

  /** Leaves the secret out. */
  @Override
  public String toString() {
    return "JwtSettings[" + algorithm + ", " + issuer + "]";
  }
}
