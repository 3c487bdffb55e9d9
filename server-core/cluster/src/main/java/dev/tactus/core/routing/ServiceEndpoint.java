package dev.tactus.core.routing;

import dev.tactus.api.NodeInfo;
import dev.tactus.api.service.Event;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.WireValues;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Services;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Hands other nodes' messages to this node's services. */
public final class ServiceEndpoint implements Mesh.Watcher {
  private record Watch(int watcher, long handle) {}

  private final Mesh mesh;
  private final Services services;

  /** What cancels each watch. Guarded by this. */
  private final Map<Watch, Runnable> watches = new LinkedHashMap<>();

  private ServiceEndpoint(Mesh mesh, Services services) {
    this.mesh = mesh;
    this.services = services;
  }

  public static void serve(Mesh mesh, Services services) {
    ServiceEndpoint endpoint = new ServiceEndpoint(mesh, services);
    mesh.on(
        ServiceClient.SEND,
        (from, mail) -> services.deliver(mail.getTo(), Mails.open(mail, null, mesh.clock)));
    mesh.serve(
        ServiceClient.CALL,
        (from, mail, answer) ->
            services.deliver(mail.getTo(), Mails.open(mail, answer, mesh.clock)));
    mesh.on(
        ServiceClient.STOP_SERVICE,
        (from, handle) -> Optional.ofNullable(services.find(handle)).ifPresent(ServiceCell::stop));
    mesh.on(
        ServiceClient.PUBLISH,
        (from, news) ->
            services.topics().publishHere(news.getTopic(), WireValues.payloadOf(news.getData())));
    mesh.on(ServiceClient.WATCH, (from, handle) -> endpoint.watch(new Watch(from, handle)));
    mesh.on(ServiceClient.UNWATCH, (from, handle) -> endpoint.cancel(new Watch(from, handle)));
    mesh.watch(endpoint);
  }

  private synchronized void watch(Watch watch) {
    ServiceCell watched = services.find(watch.handle());
    Runnable onExit =
        () -> {
          cancel(watch);
          mesh.tell(watch.watcher(), ServiceClient.EXITED, watch.handle());
        };
    cancel(watch);
    if (watched == null) {
      onExit.run();
    } else {
      watches.put(watch, watched.watch(onExit));
    }
  }

  private synchronized void cancel(Watch watch) {
    Optional.ofNullable(watches.remove(watch)).ifPresent(Runnable::run);
  }

  @Override
  public synchronized void onLost(int node) {
    watches.keySet().stream()
        .filter(watch -> watch.watcher() == node)
        .toList()
        .forEach(this::cancel);
  }

  @Override
  public void onUp(NodeInfo node) {
    services.topics().raise(new Event.NodeUp(node));
  }

  @Override
  public void onDown(NodeInfo node) {
    services.topics().raise(new Event.NodeDown(node));
  }
}
