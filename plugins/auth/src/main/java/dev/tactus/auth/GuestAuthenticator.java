package dev.tactus.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.api.PluginContext;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.auth.Authenticator;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** Logs in whoever knows a device's secret. The node keeps only its hash. */
@Extension
public final class GuestAuthenticator implements Authenticator {
  static final String METHOD = "guest";
  private static final int SHORTEST = 16;

  private record Credentials(@Nullable String device) {}

  private final boolean enabled;

  public GuestAuthenticator(PluginContext plugin) {
    enabled = plugin.config(Settings.class).guest().enabled();
  }

  @Override
  public String method() {
    return METHOD;
  }

  @Override
  public CompletionStage<Identity> authenticate(ServiceContext context, Attempt attempt) {
    if (!enabled) {
      throw Settings.switchedOff();
    }
    String device = attempt.data(Credentials.class).device();
    if (device == null || device.length() < SHORTEST) {
      throw new TactusException(
          401,
          "bad_device",
          "data.device must be a secret of " + SHORTEST + " or more characters.");
    }
    return completedStage(new Identity(METHOD, hash(device), Map.of()));
  }

  /** A device's secret is random, so it needs neither a salt nor a slow hash. */
  private static String hash(String device) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(device.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
