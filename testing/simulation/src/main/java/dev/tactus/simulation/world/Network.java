package dev.tactus.simulation.world;

import dev.tactus.core.link.NodeChannel;
import dev.tactus.core.link.NodeNetwork;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The links between a simulation's nodes. */
public final class Network {
  /** As over TCP, this limits both a dial and a handshake. */
  static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final Duration REDIAL = Duration.ofSeconds(1);

  private record Port(NodeProcess process, Function<NodeChannel, NodeChannel.Listener> greeter) {}

  public final Traffic traffic = new Traffic();

  private final EventQueue events;
  private final Map<String, Port> ports = new HashMap<>();
  private final Map<List<Integer>, Wire> wires = new HashMap<>();
  private final Map<Integer, Set<MemoryChannel>> channels = new HashMap<>();

  public Network(EventQueue events) {
    this.events = events;
  }

  public static String addressOf(int host) {
    return "host-" + host + ":1";
  }

  private static int hostOf(String address) {
    return Integer.parseInt(address, "host-".length(), address.indexOf(':'), 10);
  }

  public Wire wire(int from, int to) {
    return wires.computeIfAbsent(List.of(from, to), first -> new Wire(events));
  }

  /** Breaks the connections between two hosts, which loses some of what is on its way. */
  public void reset(int one, int other) {
    for (MemoryChannel channel : List.copyOf(channelsOf(one))) {
      if (channel.remoteHost() == other) {
        channel.reset();
      }
    }
  }

  Set<MemoryChannel> channelsOf(int host) {
    return channels.computeIfAbsent(host, first -> new LinkedHashSet<>());
  }

  public NodeNetwork of(NodeProcess process) {
    String own = addressOf(process.id);
    process.onExit(
        () -> {
          ports.remove(own);
          List.copyOf(channelsOf(process.id))
              .forEach(channel -> channel.abort("its process has ended"));
        });
    return new NodeNetwork() {
      @Override
      public String listen(Function<NodeChannel, NodeChannel.Listener> greeter) {
        ports.put(own, new Port(process, greeter));
        return own;
      }

      @Override
      public void dial(
          String address,
          Function<NodeChannel, NodeChannel.Listener> greeter,
          DialFailure onFailure) {
        long deadline = events.nanos() + PATIENCE.toNanos();
        traffic.add("dial", 1, 0);
        events.at(
            events.nanos() + wire(process.id, hostOf(address)).delay(),
            () -> connect(new Port(process, greeter), address, onFailure, deadline));
      }

      @Override
      public void stopAccepting() {
        if (process.isAlive()) {
          ports.remove(own);
        }
      }
    };
  }

  private void connect(
      Port dialler, String address, NodeNetwork.DialFailure onFailure, long deadline) {
    NodeProcess process = dialler.process();
    Wire out = wire(process.id, hostOf(address));
    Wire back = wire(hostOf(address), process.id);
    Port port = ports.get(address);
    if (!process.isAlive()) {
      return;
    }
    if (events.nanos() >= deadline) {
      process.execute(() -> onFailure.onFailure("connection timed out", false));
    } else if (out.cut.holds() || back.cut.holds()) {
      events.after(REDIAL, () -> connect(dialler, address, onFailure, deadline));
    } else if (port == null || out.refusing.holds()) {
      process.execute(() -> onFailure.onFailure("connection refused", true));
    } else {
      MemoryChannel near = new MemoryChannel(this, process, back);
      MemoryChannel far = new MemoryChannel(this, port.process(), out);
      near.open(far, dialler.greeter());
      far.open(near, port.greeter());
    }
  }
}
