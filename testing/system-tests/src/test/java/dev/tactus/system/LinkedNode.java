package dev.tactus.system;

import dev.tactus.api.NodeInfo;
import dev.tactus.core.boot.Machine;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.link.LocalStatus;
import dev.tactus.core.link.Membership;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.net.EventLoops;
import dev.tactus.core.service.SerialExecutor;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A node's mgr link and nothing else, in this JVM, on real sockets and threads. */
final class LinkedNode implements AutoCloseable {
  final Mesh mesh;
  final CompletableFuture<?> registered;
  final List<String> events = new CopyOnWriteArrayList<>();
  volatile int rooms;

  private final Machine machine;
  private final EventLoops loops = new EventLoops(1);
  private final Membership membership;
  private boolean isClosed;

  /** Each setting is as after {@code --set}. */
  LinkedNode(List<String> settings) throws IOException {
    Conf conf =
        new ConfReader(TactusCommand.HOME, Map.of())
            .parse(
                "cluster: {port: 0, secret: the-right-secret, heartbeat: 500ms}", "test", settings);
    machine = Machine.real(conf);
    LocalStatus status = new LocalStatus(conf, machine.entropy());
    machine.clock().repeat(status.heartbeat(), () -> status.update(next -> next.setRooms(rooms)));
    mesh =
        new Mesh(conf, machine.clock(), status, new SerialExecutor(machine.workers(), "loopback"));
    mesh.watch(
        new Mesh.Watcher() {
          @Override
          public void onUp(NodeInfo node) {
            events.add("up " + node.id());
          }

          @Override
          public void onDown(NodeInfo node) {
            events.add("down " + node.id());
          }
        });
    membership =
        new Membership(
            conf.cluster(),
            mesh,
            status,
            machine.network().apply(conf.cluster(), loops),
            machine.entropy());
    registered = membership.start();
  }

  NodeInfo view(int id) {
    return mesh.nodes.describeAll().stream()
        .filter(node -> node.id() == id)
        .findFirst()
        .orElseThrow();
  }

  String address() {
    return view(mesh.self).address();
  }

  @Override
  public void close() {
    if (!isClosed) {
      isClosed = true;
      membership.close();
      loops.close();
      machine.shutdown().run();
    }
  }
}
