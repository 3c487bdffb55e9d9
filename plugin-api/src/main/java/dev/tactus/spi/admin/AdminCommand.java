package dev.tactus.spi.admin;

import dev.tactus.api.service.ServiceContext;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.pf4j.ExtensionPoint;

/**
 * The extension point for a plugin's own command to operators, such as granting an item. Each node
 * starts a service for it, on whose turn it runs.
 */
public interface AdminCommand extends ExtensionPoint {
  /** One word, unique among all plugins. */
  String name();

  /** Its arguments, as in {@code PLAYER ITEM [COUNT]}. */
  String usage();

  /** One line for operators. */
  String description();

  /**
   * Does the job, and gives plain data for the operator. To refuse, throw or fail with a {@link
   * dev.tactus.api.TactusException}.
   *
   * @param context for the plugin's store, its services and the players
   */
  CompletionStage<?> run(ServiceContext context, List<String> arguments);
}
