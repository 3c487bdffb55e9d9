package dev.tactus.matchmaker;

import dev.tactus.api.PluginContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.util.List;
import org.pf4j.Extension;

/** Brings the matchmaker's service. */
@Extension
public final class MatchmakerPlugin implements ServiceProvider {
  @Override
  public List<ServiceType> services(PluginContext plugin) {
    Settings settings = plugin.config(Settings.class);
    return List.of(ServiceType.atBoot("matchmaker", context -> new Matchmaker(context, settings)));
  }
}
