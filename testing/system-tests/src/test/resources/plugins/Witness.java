import dev.tactus.api.PluginContext;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.pf4j.Extension;
import org.pf4j.Plugin;

/** Logs each step of its life. Route 8/1 answers once the file "release" is in its folder. */
public final class Witness extends Plugin {
  private final PluginContext plugin;

  public Witness(PluginContext plugin) {
    this.plugin = plugin;
  }

  @Override
  public void start() {
    plugin.log().info("plugin started");
  }

  @Override
  public void stop() {
    if (System.getenv("WITNESS_HANGS") != null) {
      new Semaphore(0).acquireUninterruptibly();
    }
    plugin.log().info("plugin stopped");
  }

  @Extension
  public static final class Provider implements ServiceProvider {
    @Override
    public List<ServiceType> services(PluginContext plugin) {
      return List.of(ServiceType.atBoot("holder", Holder::new));
    }
  }

  static final class Holder implements Service {
    private final ServiceContext context;

    Holder(ServiceContext context) {
      this.context = context;
      context.onEvent(Event.Ready.class, ready -> context.plugin().log().info("ready"));
      context.publicRoute(8, 1, Void.class, this::hold);
    }

    private void hold(Request<Void> request) {
      Path release = context.plugin().dataDir().resolve("release");
      Runnable answerIfReleased =
          () -> {
            if (Files.exists(release)) {
              request.reply("released");
            }
          };
      context.timers().every(Duration.ofMillis(20), answerIfReleased);
      context.plugin().log().info("holding");
    }

    @Override
    public void onStop() {
      context.plugin().log().info("service stopped");
    }
  }
}
