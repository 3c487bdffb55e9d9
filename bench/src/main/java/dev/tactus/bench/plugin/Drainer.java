package dev.tactus.bench.plugin;

import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.Platform;

/**
 * Drains its node if asked with true, and replies with the rooms that are left. Its action is its
 * node's id.
 */
public final class Drainer implements Service {
  public static final int TYPE = 2904;

  Drainer(ServiceContext context) {
    Platform platform = context.plugin().platform();
    int node = platform.conf().required("server").required("id").asInt();
    context.publicRoute(
        TYPE,
        node,
        Boolean.class,
        request -> {
          if (request.data()) {
            request.replyWith(platform.node().drain());
          } else {
            platform.node().undrain();
            request.reply(0);
          }
        });
  }
}
