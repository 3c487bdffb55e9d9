package dev.tactus.bench.plugin;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.time.Duration;
import java.util.List;
import org.pf4j.Extension;

/** The services that the benchmarks put to work. */
@Extension
public final class BenchPlugin implements ServiceProvider, RoomProvider {
  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of(Herd.KIND, Herd::new).maxPlayers(Herd.PLAYERS).tickHertz(Herd.HERTZ),
        RoomType.of(Relay.KIND, Relay::new).maxPlayers(Relay.PLAYERS).tickHertz(Relay.HERTZ),
        RoomType.of(Ships.KIND, Ships::new).maxPlayers(Ships.PLAYERS).tickHertz(Ships.HERTZ),
        RoomType.of(Fog.KIND, Fog::new).maxPlayers(Fog.FIGHTERS).tickHertz(Fog.HERTZ),
        RoomType.of(Parlour.KIND, Parlour::new)
            .maxPlayers(3)
            .tickHertz(5)
            .keepSeat(Duration.ofSeconds(10)),
        RoomType.of(Sprint.KIND, Sprint.Options.class, Sprint::new).tickHertz(Sprint.HERTZ),
        RoomType.of(Tally.BY_TURNS, Tally::new).reportTo(Bank.NAME),
        RoomType.of(Tally.TICKING, Tally::new).tickHertz(20).reportTo(Bank.NAME),
        RoomType.of(LongTally.KIND, LongTally.Options.class, LongTally::new)
            .tickHertz(20)
            .reportTo(Bank.NAME),
        RoomType.of(Faulty.KIND, Faulty.Options.class, Faulty::new)
            .tickHertz(Faulty.HERTZ)
            .keepSeat(RoomType.FOREVER));
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot("echo", Echo::new),
        ServiceType.atBoot("crowd", Crowd::new),
        ServiceType.atBoot("rally", Rally::new),
        ServiceType.onDemand(Rally.Pinger.NAME, Rally.Pinger::new),
        ServiceType.onDemand(Rally.Ponger.NAME, Rally.Ponger::new),
        ServiceType.atBoot("probe", Probe::new),
        ServiceType.atBoot("alarms", Alarms::new),
        ServiceType.atBoot(Bank.NAME, Bank::new),
        ServiceType.onEveryNode("ringer", EchoCaller::new),
        ServiceType.onEachGameNode("drainer", Drainer::new),
        ServiceType.onDemand(Crowd.Member.NAME, Crowd.Member::new));
  }
}
