package dev.tactus.core.failover;

import dev.tactus.core.ownership.NodeLease;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.plugin.PluginRunner;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a node does when it finds itself barred: it drops all that it has, and joins under a new
 * name.
 */
public record Rejoin(
    Ownership ownership,
    RoomOwner rooms,
    BootServices bootServices,
    Plugins plugins,
    PluginRunner runner,
    Runnable reclaimSessions)
    implements NodeLease.Listener {
  private static final Logger LOG = LoggerFactory.getLogger("cluster");

  @Override
  public void onLost() {
    String old = ownership.lease.name();
    ownership.revokeAll();
    // A table that has lost its data doesn't know yet that the old name is barred.
    Stages.all(
            List.of(
                rooms.evictAll(),
                runner.revokeServices(),
                ownership.untilAnswered(() -> ownership.table.bar(old))))
        .thenCompose(dropped -> ownership.lease.acquireAfresh())
        .thenCompose(
            joined -> {
              reclaimSessions.run();
              return runner.restartServices(plugins);
            })
        .whenComplete(
            (restarted, failure) -> {
              if (failure == null) {
                bootServices.check();
              } else if (!ownership.lease.isRetired()) {
                LOG.error(
                    "This node can't join afresh, so it stops: {}",
                    Failures.unwrap(failure).getMessage());
                plugins.shared().stopAsked().complete(1);
              }
            });
  }
}
