import dev.tactus.api.PluginContext;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.pf4j.Extension;

/** Route 9/1 reports what this plugin has been given and can see; 9/2 logs a client's text. */
@Extension
public final class Inspector implements ServiceProvider {
  record Settings(String greeting, Duration roundTime) {}

  record Report(String settings, String folder, List<String> visible) {}

  record Say(String text) {}

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    Settings settings = plugin.config(Settings.class);
    return List.of(ServiceType.atBoot("inspector", context -> serve(context, settings)));
  }

  private static Service serve(ServiceContext context, Settings settings) {
    PluginContext plugin = context.plugin();
    context.publicRoute(9, 1, Void.class, request -> request.reply(report(plugin, settings)));
    context.publicRoute(
        9,
        2,
        Say.class,
        request -> {
          plugin.log().info("said {}", request.data().text());
          request.reply();
        });
    return new Service() {};
  }

  private static Report report(PluginContext plugin, Settings settings) {
    Stream<String> classes =
        Stream.of(
            "Shared",
            "Hello",
            "com.fasterxml.jackson.databind.ObjectMapper",
            "java.sql.Driver",
            "io.netty.buffer.ByteBuf",
            "dev.tactus.core.boot.Node");
    return new Report(
        settings.greeting() + " " + settings.roundTime() + " " + Shared.word(),
        plugin.dataDir().toString(),
        classes.filter(Inspector::isVisible).toList());
  }

  private static boolean isVisible(String name) {
    try {
      Class.forName(name);
      return true;
    } catch (ClassNotFoundException hidden) {
      return false;
    }
  }
}
