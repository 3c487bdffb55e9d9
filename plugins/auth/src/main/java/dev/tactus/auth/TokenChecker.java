package dev.tactus.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedStage;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.factories.DefaultJWSVerifierFactory;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.ExpiredJWTException;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.auth.Authenticator;
import java.security.Key;
import java.text.ParseException;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import javax.crypto.spec.SecretKeySpec;

/**
 * Checks a JWT's signature and claims. The algorithm comes from the conf, and a token that names
 * another is refused.
 */
final class TokenChecker {
  private static final int LONGEST_TOKEN = 16_384;
  private static final int LONGEST_SUBJECT = 400;

  private final String provider;
  private final JWSAlgorithm algorithm;
  private final Function<JWSHeader, CompletionStage<List<Key>>> keys;
  private final DefaultJWTClaimsVerifier<?> claimRules;

  TokenChecker(JwtSettings settings, ServiceContext context) {
    provider = settings.provider();
    algorithm = JWSAlgorithm.parse(requireNonNull(settings.algorithm()).name());
    if (settings.jwksUrl() != null) {
      keys = new PublishedKeys(settings.jwksUrl(), context)::candidatesFor;
    } else {
      List<Key> only = List.of(configuredKey(settings));
      keys = header -> completedStage(only);
    }
    JWTClaimsSet exactly = new JWTClaimsSet.Builder().issuer(settings.issuer()).build();
    claimRules =
        new DefaultJWTClaimsVerifier<>(settings.audience(), exactly, Collections.emptySet()) {
          @Override
          protected Date currentTime() {
            return Date.from(context.now());
          }
        };
    claimRules.setMaxClockSkew((int) settings.leeway().toSeconds());
  }

  private static Key configuredKey(JwtSettings settings) {
    return settings.secret() != null
        ? new SecretKeySpec(settings.secret().getBytes(UTF_8), "HMAC")
        : PublicKeys.parse(
            requireNonNull(settings.publicKey()), requireNonNull(settings.algorithm()));
  }

  CompletionStage<Authenticator.Identity> check(String text) {
    SignedJWT token = parse(text);
    if (!algorithm.equals(token.getHeader().getAlgorithm())) {
      throw refusal("it is not signed with " + algorithm);
    }
    return keys.apply(token.getHeader())
        .thenApply(
            candidates -> {
              if (candidates.stream().noneMatch(key -> isSignedBy(token, key))) {
                throw refusal("no trusted key has signed it");
              }
              return identityIn(token);
            });
  }

  /** The parser's messages are discarded, because they may quote the token. */
  private static SignedJWT parse(String text) {
    if (text.length() > LONGEST_TOKEN) {
      throw refusal("it has over " + LONGEST_TOKEN + " characters");
    }
    try {
      return SignedJWT.parse(text);
    } catch (ParseException | RuntimeException malformed) {
      throw refusal("data.token is not a signed JWT");
    }
  }

  private static boolean isSignedBy(SignedJWT token, Key key) {
    try {
      return token.verify(
          new DefaultJWSVerifierFactory().createJWSVerifier(token.getHeader(), key));
    } catch (JOSEException keyDoesNotFit) {
      return false;
    }
  }

  private Authenticator.Identity identityIn(SignedJWT token) {
    try {
      JWTClaimsSet claims = token.getJWTClaimsSet();
      claimRules.verify(claims, null);
      if (claims.getExpirationTime() == null) {
        throw refusal("it has no exp");
      }
      String subject = requireNonNullElse(claims.getSubject(), "");
      if (subject.isEmpty() || subject.length() > LONGEST_SUBJECT) {
        throw refusal("its sub must have from 1 to " + LONGEST_SUBJECT + " characters");
      }
      return new Authenticator.Identity(provider, subject, claims.toJSONObject());
    } catch (ExpiredJWTException expired) {
      throw new TactusException(401, "token_expired", "The token has expired.");
    } catch (BadJWTException wrong) {
      throw refusal(String.valueOf(wrong.getMessage()));
    } catch (ParseException malformed) {
      throw refusal("its claims are malformed");
    }
  }

  private static TactusException refusal(String why) {
    return new TactusException(401, "bad_token", "The token is refused: " + why + ".");
  }
}
