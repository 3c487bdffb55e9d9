import dev.tactus.api.*;
import dev.tactus.api.service.*;
import java.nio.file.*;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.pf4j.Extension;

/**
 * A login gate that refuses the client "cheat". Route 8/1 reads a file in the plugin's folder.
 * BANS_FAIL names the part that throws. Route 8/2 kills the gate's service.
 */
@Extension
public class Bans implements ServiceProvider {
  public Bans() {
    failIfAsked("extension");
  }

  private static void failIfAsked(String part) {
    if (part.equals(System.getenv("BANS_FAIL"))) {
      throw new IllegalStateException("the " + part + " is broken");
    }
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(ServiceType.onDemand("gate", Bans::gate), ServiceType.atBoot("main", Bans::main));
  }

  private static Service main(ServiceContext context) {
    failIfAsked("service");
    long gate = context.launch("gate").handle();
    Path list = context.plugin().dataDir().resolve("lists/banned.txt");
    context.publicRoute(8, 1, Void.class, request -> request.replyWith(context.blocking(() -> Files.readString(list))));
    context.publicRoute(8, 2, Void.class, request -> request.replyWith(context.plugin().platform().node().services().kill(gate)));
    return new Service() {};
  }

  private static Service gate(ServiceContext context) {
    failIfAsked("gate");
    context.players().gate(login -> CompletableFuture.completedStage(login.client().equals("cheat") ? Verdict.refuse("banned", "No.") : Verdict.ALLOW));
    return new Service() {};
  }
}
