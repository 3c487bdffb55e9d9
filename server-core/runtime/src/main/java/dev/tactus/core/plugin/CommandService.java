package dev.tactus.core.plugin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.service.Services;
import dev.tactus.core.value.Values;
import dev.tactus.spi.admin.AdminCommand;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;

/** The service in which one plugin's command to operators runs. */
public final class CommandService implements Service {
  private static final Pattern WORD = Pattern.compile("[a-z][a-z0-9_-]{0,63}");
  private static final Duration RUN_LIMIT = Duration.ofMinutes(1);

  private final AdminCommand command;
  private final ServiceContext context;

  CommandService(AdminCommand command, ServiceContext context) {
    if (!WORD.matcher(command.name()).matches()) {
      throw new PluginFault(
          "an admin command's name is one word in lower case, unlike '" + command.name() + "'");
    }
    this.command = command;
    this.context = context;
    context.register(nameOf(command.name()));
  }

  private static String nameOf(String command) {
    return "tactus:admin-" + command;
  }

  /** Runs the command of this name in the build that serves. Safe on any thread. */
  public static CompletionStage<JsonNode> run(
      Services services, PluginScope asker, String name, List<String> arguments) {
    ServiceCell cell = services.find(nameOf(name), asker);
    if (cell == null || cell.plugin().phase() != PluginScope.Phase.SERVING) {
      return failedFuture(
          new TactusException(404, "no_command", "No plugin brings the command '" + name + "'."));
    }
    List<String> fixed = List.copyOf(arguments);
    Values values = cell.plugin().values();
    return ServiceTask.send(
        cell,
        RUN_LIMIT,
        () -> {
          CommandService service = (CommandService) requireNonNull(cell.service());
          return service.command.run(service.context, fixed).thenApply(values::toTree);
        });
  }
}
