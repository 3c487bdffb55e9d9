package dev.tactus.simulation.cluster;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.auth.Authenticator;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** Logs in whoever gives a name. */
public final class NameLogin implements Authenticator {
  public static final String METHOD = "name";

  private record Credentials(String name) {}

  @Override
  public String method() {
    return METHOD;
  }

  @Override
  public CompletionStage<Identity> authenticate(ServiceContext context, Attempt attempt) {
    return completedStage(new Identity(METHOD, attempt.data(Credentials.class).name(), Map.of()));
  }
}
