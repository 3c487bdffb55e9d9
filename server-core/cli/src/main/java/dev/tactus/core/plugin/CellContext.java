package dev.tactus.core.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.NodeInfo;
import dev.tactus.api.Players;
import dev.tactus.api.PluginContext;
import dev.tactus.api.Timers;
import dev.tactus.api.room.Rooms;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.api.service.Request;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.api.store.Store;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.service.ServiceAddress;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceGroup;
import dev.tactus.core.session.Protocol;
import dev.tactus.spi.net.Tcp;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The API's view of one service: each call checks the turn, and goes to the part that does it. */
final class CellContext implements ServiceContext {
  private final Host host;
  private final Generation plugin;
  private final ServiceCell cell;
  private @Nullable Store store;

  CellContext(Host host, Generation plugin, ServiceCell cell) {
    this.host = host;
    this.plugin = plugin;
    this.cell = cell;
  }

  private ServiceCell self() {
    cell.requireOwnTurn();
    return cell;
  }

  Tcp tcp() {
    return host.sockets().of(cell);
  }

  @Override
  public PluginContext plugin() {
    return plugin;
  }

  @Override
  public long handle() {
    return cell.handle();
  }

  @Override
  public <T> void route(int type, int action, Class<T> dataType, Consumer<Request<T>> handler) {
    host.routes().add(self(), Protocol.forPlugins(type), action, true, dataType, handler);
  }

  @Override
  public <T> void publicRoute(
      int type, int action, Class<T> dataType, Consumer<Request<T>> handler) {
    host.routes().add(self(), Protocol.forPlugins(type), action, false, dataType, handler);
  }

  @Override
  public void httpRoute(String method, String path, Consumer<Call<HttpRequest>> handler) {
    host.httpRoutes().add(self(), method, path, handler);
  }

  @Override
  public <T> void on(String method, Class<T> dataType, Consumer<Call<T>> handler) {
    self().on(method, dataType, handler);
  }

  @Override
  public void onOther(BiConsumer<String, Call<JsonNode>> handler) {
    self().onOther(handler);
  }

  @Override
  public boolean post(Runnable task) {
    return cell.offer(task::run);
  }

  @Override
  public <T> CompletionStage<T> adopt(CompletionStage<T> elsewhere) {
    return self().adopt(elsewhere);
  }

  @Override
  public int backlog() {
    return cell.size();
  }

  @Override
  public Duration uptime() {
    return Duration.ofNanos(host.services().clock().nanos());
  }

  @Override
  public ServiceRef launch(String type) {
    return ServiceAddress.of(self(), host.launch(plugin, cell.group(), type, null));
  }

  @Override
  public ServiceRef launch(String type, Object argument) {
    return ServiceAddress.of(self(), host.launch(plugin, cell.group(), type, argument));
  }

  @Override
  public void register(String name) {
    host.services().register(name, self());
  }

  @Override
  public ServiceRef service(String name) {
    return ServiceAddress.ofName(cell, name);
  }

  @Override
  public ServiceRef service(long handle) {
    return ServiceAddress.ofHandle(cell, handle);
  }

  @Override
  public void watch(ServiceRef service, Runnable onExit) {
    ((ServiceAddress) service).watch(self(), onExit);
  }

  @Override
  public <S> void handOver(String key, Class<S> type, Supplier<S> save, Consumer<S> restore) {
    Handover<?> holder =
        plugin.handovers.putIfAbsent(key, new Handover<>(self(), type, save, restore));
    if (holder != null) {
      throw cell.conflict("the handover '" + key + "'", holder.cell());
    }
    cell.own(() -> plugin.handovers.remove(key));
  }

  @Override
  public void exit() {
    self().exit();
  }

  @Override
  public <T> void subscribe(String topic, Class<T> dataType, Consumer<T> handler) {
    host.services().topics().subscribe(self(), topic, dataType, handler);
  }

  @Override
  public void unsubscribe(String topic) {
    host.services().topics().unsubscribe(self(), topic);
  }

  @Override
  public void publish(String topic, @Nullable Object data) {
    host.services().topics().publish(topic, plugin.values().pack(data));
  }

  @Override
  public <E extends Event> void onEvent(Class<E> kind, Consumer<E> handler) {
    host.services()
        .topics()
        .listen(
            self(),
            kind,
            event -> {
              if (concerns(event)) {
                handler.accept(event);
              }
            });
  }

  /**
   * Of a service that is on many nodes, only the one that gets a player's requests hears of them.
   */
  private boolean concerns(Event event) {
    ServiceGroup group = cell.group();
    return !(event instanceof Event.OfPlayer news)
        || !group.isPerNode()
        || host.services().remote().isHome(group.name(), news.player());
  }

  @Override
  public List<NodeInfo> nodes() {
    return host.mesh().nodes();
  }

  @Override
  public Players players() {
    return host.sessions().of(cell);
  }

  @Override
  public Rooms rooms() {
    return host.rooms().of(cell);
  }

  @Override
  public Store store() {
    if (store == null) {
      store = host.stores().of(cell);
    }
    return store;
  }

  @Override
  public Timers timers() {
    return self().timers();
  }

  @Override
  public Instant now() {
    return host.services().clock().now();
  }

  @Override
  public void onTick(LongConsumer hook) {
    host.ticks().onTick(self(), hook);
  }

  @Override
  public void onTickEvery(Duration period, LongConsumer hook) {
    host.ticks().onTickEvery(self(), period, hook);
  }

  @Override
  public void beforeSleep(Consumer<Duration> hook) {
    host.ticks().beforeSleep(self(), hook);
  }

  @Override
  public <T> CompletionStage<T> blocking(Callable<T> work) {
    return self().adopt(BlockingPool.submit(host.blocking(), plugin.classLoader(), work));
  }

  @Override
  public CompletionStage<HttpResponse> fetch(HttpRequest request) {
    return self().adopt(host.fetcher().fetch(request));
  }
}
