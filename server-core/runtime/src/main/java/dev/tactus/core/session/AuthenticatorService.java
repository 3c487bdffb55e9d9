package dev.tactus.core.session;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Connection;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.store.Group;
import dev.tactus.core.service.ServiceAddress;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.store.Accounts;
import dev.tactus.core.value.Values;
import dev.tactus.spi.auth.Authenticator;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The service in which one plugin's authenticator runs. */
public final class AuthenticatorService implements Service {
  private static final String METHOD = "authenticate";

  private record Credentials(JsonNode data, Connection connection) {}

  public AuthenticatorService(
      Authenticator authenticator, ServiceContext context, Values values, Accounts accounts) {
    context.register(nameOf(authenticator.method()));
    context.on(
        METHOD,
        Credentials.class,
        call ->
            call.replyWith(
                authenticator.authenticate(context, new Attempt(call.data(), values, accounts))));
  }

  private static String nameOf(String method) {
    return "tactus:login-" + method;
  }

  /** Calls the authenticator of this login method, on whichever node has it. */
  static CompletionStage<Authenticator.Identity> ask(
      ServiceCell from,
      @Nullable String method,
      JsonNode data,
      Connection connection,
      boolean hasLoginNode) {
    ServiceAddress service = ServiceAddress.ofName(from, nameOf(method == null ? "" : method));
    if (service.handle() == 0 && !hasLoginNode) {
      throw new TactusException(503, "no_login_node", "No node that checks logins is up.");
    }
    if (service.handle() == 0) {
      throw new TactusException(401, "unknown_method", "This server has no such login method.");
    }
    return service.call(METHOD, new Credentials(data, connection), Authenticator.Identity.class);
  }

  private record Attempt(Credentials credentials, Values values, Accounts accounts)
      implements Authenticator.Attempt {
    @Override
    public <T> T data(Class<T> type) {
      return values.dataType(type).read(values.encode(credentials.data()));
    }

    @Override
    public Connection connection() {
      return credentials.connection();
    }

    @Override
    public Group account(String provider, String subject) {
      return accounts.of(provider, subject);
    }
  }
}
