package dev.tactus.core.session;

import com.fasterxml.jackson.core.JsonParser;
import dev.tactus.spi.wire.DataReader;
import dev.tactus.spi.wire.Inbound;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One frame on its way through the codec: it finds the route, and reads the data as its type. */
final class Arrival implements DataReader {
  private final RouteTable routes;
  private @Nullable Route<?> route;
  private @Nullable Object data;
  private @Nullable RuntimeException misfit;
  private boolean hasData;

  Arrival(RouteTable routes) {
    this.routes = routes;
  }

  @Override
  public void read(int type, int action, JsonParser parser) throws IOException {
    hasData = true;
    route = routes.find(type, action);
    if (route == null) {
      parser.skipChildren();
      return;
    }
    try {
      data = route.dataType().read(parser);
    } catch (RuntimeException doesNotFit) {
      misfit = doesNotFit; // Reported once the index is known, and the login checked.
    }
  }

  @Nullable Route<?> routeOf(Inbound envelope) {
    return hasData ? route : routes.find(envelope.type(), envelope.action());
  }

  /** The data, for the route that {@link #routeOf} gave. */
  @SuppressWarnings("unchecked") // It was read by that route's own type.
  <T> T dataFor(Route<T> found) {
    if (misfit != null) {
      throw misfit;
    }
    return data == null ? found.dataType().absent() : (T) data;
  }
}
