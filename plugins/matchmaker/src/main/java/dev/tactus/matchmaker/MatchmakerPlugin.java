package dev.tactus.matchmaker;

import dev.tactus.api.PluginContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.pf4j.Extension;

/** Declares the matchmaker's services. */
@Extension
public final class MatchmakerPlugin implements ServiceProvider {
  @Override
  public List<ServiceType> services(PluginContext plugin) {
    Settings settings = plugin.config(Settings.class);
    AtomicInteger tickets = new AtomicInteger();
    plugin.metrics().gauge("matchmaker_tickets", tickets::get);
    // The counters read 0 from the start, although no queue runs yet.
    plugin.metrics().counter(RoomBooking.METER);
    plugin.metrics().counter(FaultLog.METER);
    return List.of(
        ServiceType.onEachGameNode("matchmaker", MatchmakerRoutes::new),
        ServiceType.keyed(PlayerIndex.TYPE, (context, shard) -> new PlayerIndex(context, settings)),
        ServiceType.keyed(
            KindQueue.TYPE, (context, kind) -> new KindQueue(context, settings, tickets)));
  }
}
