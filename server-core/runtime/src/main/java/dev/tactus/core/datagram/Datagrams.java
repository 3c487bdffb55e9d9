package dev.tactus.core.datagram;

import dev.tactus.api.Connection;
import dev.tactus.core.config.Limits;
import dev.tactus.core.timer.Scheduler;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A gate's datagram listeners, and what their channels share. Safe on any thread. */
public final class Datagrams implements DatagramOffers {
  private record Offer(String transport, DatagramListener listener) {}

  final Scheduler clock;
  final int messagesPerSecond;
  final AtomicInteger flowing = new AtomicInteger();
  volatile @Nullable SimulatedNetwork simulated;

  private final Drops drops;
  private final List<Offer> offers = new CopyOnWriteArrayList<>();

  public Datagrams(Limits limits, Scheduler clock, MeterRegistry meters) {
    this.clock = clock;
    this.messagesPerSecond = limits.messagesPerSecond();
    this.drops = new Drops(meters);
    Gauge.builder("datagram_channels", flowing::get).register(meters);
  }

  public Scheduler clock() {
    return clock;
  }

  public Drops drops() {
    return drops;
  }

  /** Of several listeners of one transport, a client gets the first that it can reach. */
  public void offer(String transport, DatagramListener listener) {
    offers.add(new Offer(transport, listener));
  }

  /** From now on, every packet of every channel crosses this network. */
  public void simulate(SimulatedNetwork network) {
    simulated = network;
  }

  @Override
  public List<String> transportsFor(Connection client) {
    return offersTo(client).map(Offer::transport).distinct().toList();
  }

  @Override
  public DatagramChannel open(
      String transport, Connection client, DatagramChannel.Handler handler) {
    Offer offer =
        offersTo(client).filter(each -> each.transport.equals(transport)).findFirst().orElseThrow();
    return PacketChannel.issue(this, offer.listener, client, handler);
  }

  private Stream<Offer> offersTo(Connection client) {
    return offers.stream().filter(offer -> offer.listener.isReachableBy(client));
  }
}
