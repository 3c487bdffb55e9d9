import dev.tactus.api.PluginContext;
import dev.tactus.api.RequestFilter;
import dev.tactus.api.Verdict;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.spi.wire.Framer;
import dev.tactus.spi.wire.Framing;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.pf4j.Extension;

/** A route for each thing that can become of a request, with a filter and a framing. */
@Extension
public final class Switchboard implements ServiceProvider {
  record Text(String text) {}

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot("routes", Routes::new), ServiceType.atBoot("quitter", Quitter::new));
  }

  static final class Routes implements Service {
    private final List<Call<Void>> held = new ArrayList<>();

    Routes(ServiceContext context) {
      context.publicRoute(7, 1, Text.class, request -> request.reply(request.data()));
      context.route(7, 2, Void.class, Call::reply);
      context.publicRoute(7, 3, Void.class, Call::reply);
      context.publicRoute(7, 4, Text.class, call -> call.refuse("no_way", call.data().text()));
      context.publicRoute(7, 5, Void.class, request -> Integer.parseInt("private detail"));
      context.publicRoute(7, 6, Void.class, held::add);
      context.publicRoute(7, 7, Void.class, request -> request.reply(held.size()));
      context.publicRoute(7, 8, Void.class, this::release);
      context.publicRoute(7, 9, Integer.class, call -> call.reply("x".repeat(call.data())));
      context.publicRoute(7, 10, Void.class, request -> request.reply(request.connection()));
      context.publicRoute(7, 11, Void.class, Call::reply);
      context.httpRoute("POST", "/hook", this::hook);
      context.httpRoute("GET", "/json", call -> call.reply(new Text("é")));
      context.httpRoute("GET", "/refuse", call -> call.refuse("no_way", "No."));
      context.httpRoute("GET", "/never", call -> {});
      context.onEvent(
          Event.ConnectionClosed.class,
          event -> context.plugin().log().info("saw #{} close", event.connection().id()));
    }

    private void release(Call<Void> request) {
      request.reply(held.size());
      held.forEach(Call::reply);
      held.clear();
    }

    private void hook(Call<HttpRequest> call) {
      HttpRequest request = call.data();
      call.reply(
          HttpResponse.of(201, request.query("q").orElse("") + " " + request.text())
              .withHeaders(Map.of("X-Seen", request.headers().getOrDefault("x-sign", ""))));
    }
  }

  static final class Quitter implements Service {
    Quitter(ServiceContext context) {
      context.publicRoute(8, 1, Void.class, request -> context.exit());
    }
  }

  @Extension
  public static final class Bouncer implements RequestFilter {
    @Override
    public Verdict check(Incoming request) {
      return switch (request.action()) {
        case 3 -> Verdict.refuse("banned", "Not you.");
        case 11 -> null;
        default -> Verdict.ALLOW;
      };
    }
  }

  /** A line a frame. It checks no length of its own, and has a bug: an exclamation mark. */
  @Extension
  public static final class Lines implements Framing, Framer {
    @Override
    public String name() {
      return "lines";
    }

    @Override
    public Framer framer(Settings settings) {
      return this;
    }

    @Override
    public byte[] read(ByteBuffer input) {
      for (int at = input.position(); at < input.limit(); at++) {
        if (input.get(at) == '!') {
          throw new IllegalStateException("the bug in lines");
        } else if (input.get(at) == '\n') {
          byte[] body = new byte[at - input.position()];
          input.get(body).get();
          return body;
        }
      }
      return null;
    }

    @Override
    public void write(byte[] body, DataOutput output) throws IOException {
      output.write(body);
      output.write('\n');
    }

    @Override
    public int maxBodyBytes() {
      return 200;
    }
  }
}
