import dev.tactus.api.PluginContext;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.util.List;
import org.pf4j.Extension;

/** The least that a plugin can be: route 7/1 answers with the plugin's id. */
@Extension
public final class Hello implements ServiceProvider {
  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(ServiceType.atBoot(plugin.id(), Greeter::new));
  }

  static final class Greeter implements Service {
    Greeter(ServiceContext context) {
      context.publicRoute(7, 1, Void.class, request -> request.reply(context.plugin().id()));
    }
  }
}
