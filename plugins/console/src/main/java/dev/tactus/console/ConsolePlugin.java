package dev.tactus.console;

import dev.tactus.api.PluginContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.util.List;
import org.pf4j.Extension;

/** Starts the console on each node, whatever its roles. */
@Extension
public final class ConsolePlugin implements ServiceProvider {
  @Override
  public List<ServiceType> services(PluginContext plugin) {
    Settings settings = plugin.config(Settings.class);
    return List.of(ServiceType.onEveryNode("console", context -> new Console(context, settings)));
  }
}
