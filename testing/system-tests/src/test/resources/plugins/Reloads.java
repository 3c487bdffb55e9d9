package reloads;

import dev.tactus.api.PluginContext;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.pf4j.Extension;

/**
 * Route 7/8 reloads a plugin, 7/9 says what the process holds, 7/10 asks a service by name, 7/11
 * applies all changes, and 7/12 rolls a plugin back.
 */
@Extension
public final class Reloads implements ServiceProvider {
  record Held(int classes, int threads, long descriptors, long generations) {}

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot(
            "reloads",
            context -> {
              context.publicRoute(
                  7,
                  8,
                  String.class,
                  request -> request.replyWith(plugin.platform().plugins().reload(request.data())));
              context.publicRoute(
                  7, 9, String.class, request -> request.reply(measure(plugin, request.data())));
              context.publicRoute(
                  7,
                  10,
                  String.class,
                  request ->
                      request.replyWith(
                          context.service(request.data()).call("count", null, Long.class)));
              context.publicRoute(
                  7,
                  11,
                  Void.class,
                  request -> request.replyWith(plugin.platform().plugins().reload()));
              context.publicRoute(
                  7,
                  12,
                  String.class,
                  request ->
                      request.replyWith(plugin.platform().plugins().rollBack(request.data())));
              return new Service() {};
            }));
  }

  private static Held measure(PluginContext plugin, String id) {
    System.gc();
    var system =
        (com.sun.management.UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    return new Held(
        ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(),
        ManagementFactory.getThreadMXBean().getThreadCount(),
        system.getOpenFileDescriptorCount(),
        plugin.platform().plugins().list().stream()
            .filter(entry -> entry.id().equals(id))
            .mapToLong(entry -> entry.generations().size())
            .sum());
  }
}
