package dev.tactus.auth;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.PluginContext;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.auth.Authenticator;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** Logs in the subject of a token that another system has signed. It is off until configured. */
@Extension
public final class JwtAuthenticator implements Authenticator {
  private record Credentials(@Nullable String token) {}

  private final JwtSettings settings;
  private @Nullable TokenChecker checker;

  public JwtAuthenticator(PluginContext plugin) {
    settings = plugin.config(Settings.class).jwt();
  }

  @Override
  public String method() {
    return "jwt";
  }

  @Override
  public CompletionStage<Identity> authenticate(ServiceContext context, Attempt attempt) {
    if (!settings.isOn()) {
      throw Settings.switchedOff();
    }
    if (checker == null) {
      checker = new TokenChecker(settings, context);
    }
    return checker.check(requireNonNullElse(attempt.data(Credentials.class).token(), ""));
  }
}
