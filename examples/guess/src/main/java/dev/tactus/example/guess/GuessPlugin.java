package dev.tactus.example.guess;

import dev.tactus.api.PluginContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.time.Duration;
import java.util.List;
import org.pf4j.Extension;

/** Tells Tactus what this jar brings. */
@Extension
public final class GuessPlugin implements ServiceProvider {
  /** The section {@code plugins.example-guess} of the conf, over this jar's defaults.yaml. */
  record Settings(int highest, Duration roundTime) {
    Settings {
      if (highest < 1) {
        throw new IllegalArgumentException("highest must be 1 or more");
      }
      if (roundTime.toSeconds() < 1) {
        throw new IllegalArgumentException("round_time must be 1s or more");
      }
    }
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    Settings settings = plugin.config(Settings.class);
    return List.of(ServiceType.atBoot("guess", context -> new GuessGame(context, settings)));
  }
}
