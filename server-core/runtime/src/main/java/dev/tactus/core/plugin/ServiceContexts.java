package dev.tactus.core.plugin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.NodeInfo;
import dev.tactus.api.Players;
import dev.tactus.api.PluginContext;
import dev.tactus.api.TactusException;
import dev.tactus.api.Timers;
import dev.tactus.api.room.Rooms;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.api.service.ServiceType;
import dev.tactus.api.store.Store;
import dev.tactus.core.config.Spelling;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.io.Fetcher;
import dev.tactus.core.net.Sockets;
import dev.tactus.core.service.ServiceAddress;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceGroup;
import dev.tactus.core.service.Services;
import dev.tactus.core.session.HttpRoutes;
import dev.tactus.core.session.LoginGates;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.store.Operation;
import dev.tactus.core.store.StagedWrites;
import dev.tactus.core.store.Stores;
import dev.tactus.core.tick.TickLoop;
import dev.tactus.core.value.Payload;
import dev.tactus.spi.net.Tcp;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates each service's {@link ServiceContext}, which delegates to the node's parts. */
public record ServiceContexts(
    Services services,
    TickLoop ticks,
    RouteTable routes,
    HttpRoutes httpRoutes,
    Stores stores,
    Executor blocking,
    Fetcher fetcher,
    Sockets sockets,
    LoginGates gates,
    Function<ServiceCell, Players> players,
    Function<ServiceCell, Rooms> rooms,
    Supplier<List<NodeInfo>> nodes) {
  /** The service must be a plugin's. */
  public ServiceContext of(ServiceCell cell) {
    return new Context((Generation) cell.plugin(), cell);
  }

  /** Runs a service's constructor. If that throws, its operations never reach the store. */
  Service construct(ServiceCell cell, Function<ServiceContext, Service> constructor) {
    Context context = new Context((Generation) cell.plugin(), cell);
    List<CompletableFuture<Void>> waiting = new ArrayList<>();
    context.awaitingConstructor = waiting;
    try {
      Service service = requireNonNull(constructor.apply(context), "the factory returned null");
      waiting.forEach(operation -> operation.complete(null));
      return service;
    } catch (Throwable failure) {
      TactusException discarded = StagedWrites.discarded();
      waiting.forEach(operation -> operation.completeExceptionally(discarded));
      throw failure;
    } finally {
      context.awaitingConstructor = null;
    }
  }

  static Tcp tcpOf(ServiceContext context) {
    return ((Context) context).tcp();
  }

  static void abort(ServiceContext context, String cause) {
    ((Context) context).abort(cause);
  }

  private void onFailing(ServiceCell cell, String cause) {
    ((Generation) cell.plugin()).partFailure = cause;
    gates.onFailing(cell);
  }

  private ServiceCell launch(
      Generation plugin, ServiceGroup group, String typeName, @Nullable Object argument) {
    Payload payload = plugin.values().pack(argument);
    return services.launch(
        plugin,
        typeName,
        group,
        cell -> {
          ServiceType type = plugin.serviceTypes().get(typeName);
          if (type == null) {
            onFailing(cell, "it has no service type " + typeName);
            throw new PluginFault(
                "no such service type"
                    + Spelling.hint("", typeName, plugin.serviceTypes().keySet()));
          }
          if (type.start() == ServiceType.Start.BY_KEY) {
            throw new PluginFault("a keyed service isn't launched; call it through context.keyed");
          }
          Object typed = plugin.values().dataType(type.argumentType()).read(payload);
          try {
            return construct(cell, context -> type.create(context, typed));
          } catch (Throwable failure) {
            String cause = "its service " + typeName + " failed: " + failure.getMessage();
            plugin.launchFailure = cause;
            onFailing(cell, cause);
            throw failure;
          }
        });
  }

  private final class Context implements ServiceContext, Stores.Sender {
    private final Generation plugin;
    private final ServiceCell cell;
    private @Nullable Store store;
    private @Nullable List<CompletableFuture<Void>> awaitingConstructor;

    Context(Generation plugin, ServiceCell cell) {
      this.plugin = plugin;
      this.cell = cell;
    }

    private ServiceCell self() {
      cell.requireOwnTurn();
      return cell;
    }

    /** Work that is handed on has no key, so a repeat of the current request must not run. */
    private void noteChange() {
      if (cell.isOwnTurn()) {
        cell.key.noteChange();
      }
    }

    void abort(String cause) {
      onFailing(self(), cause);
      Optional.ofNullable(plugin.writes).ifPresent(staged -> staged.discard(cell));
      cell.exit();
    }

    @Override
    public <R> CompletionStage<R> send(Operation<R> operation, boolean isKeyed) {
      if (awaitingConstructor == null) {
        return sendNow(operation, isKeyed);
      }
      CompletableFuture<Void> constructed = new CompletableFuture<>();
      awaitingConstructor.add(constructed);
      return constructed.thenCompose(done -> sendNow(operation, isKeyed));
    }

    private <R> CompletionStage<R> sendNow(Operation<R> operation, boolean isKeyed) {
      StagedWrites staged = plugin.writes;
      return staged == null ? stores.run(cell, operation) : staged.run(cell, operation, isKeyed);
    }

    Tcp tcp() {
      return sockets.of(cell);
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
      routes.add(self(), Protocol.forPlugins(type), action, true, dataType, handler);
    }

    @Override
    public <T> void publicRoute(
        int type, int action, Class<T> dataType, Consumer<Request<T>> handler) {
      routes.add(self(), Protocol.forPlugins(type), action, false, dataType, handler);
    }

    @Override
    public void httpRoute(String method, String path, Consumer<Call<HttpRequest>> handler) {
      httpRoutes.add(self(), method, path, handler);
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
      return cell.offer((cell.isOwnTurn() ? cell.key.carryInto(task) : task)::run);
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
      return Duration.ofNanos(services.clock().nanos());
    }

    @Override
    public ServiceRef launch(String type) {
      noteChange();
      return ServiceAddress.of(
          self(), ServiceContexts.this.launch(plugin, cell.group(), type, null));
    }

    @Override
    public ServiceRef launch(String type, Object argument) {
      noteChange();
      return ServiceAddress.of(
          self(), ServiceContexts.this.launch(plugin, cell.group(), type, argument));
    }

    @Override
    public void register(String name) {
      services.register(name, self());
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
    public ServiceRef keyed(String type, String key) {
      if (type.contains("/")) {
        return ServiceAddress.ofKey(cell, type, key);
      }
      ServiceType own = plugin.serviceTypes().get(type);
      if (own == null || own.start() != ServiceType.Start.BY_KEY) {
        List<String> keyed =
            plugin.serviceTypes(ServiceType.Start.BY_KEY).stream().map(ServiceType::name).toList();
        throw new IllegalArgumentException(
            plugin.id()
                + " has no keyed service type '"
                + type
                + "'"
                + Spelling.hint("", type, keyed));
      }
      return ServiceAddress.ofKey(cell, plugin.id() + "/" + type, key);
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
      services.topics().subscribe(self(), topic, dataType, handler);
    }

    @Override
    public void unsubscribe(String topic) {
      services.topics().unsubscribe(self(), topic);
    }

    @Override
    public void publish(String topic, @Nullable Object data) {
      Payload payload = plugin.values().pack(data);
      noteChange();
      services.topics().publish(topic, payload);
    }

    @Override
    public <E extends Event> void onEvent(Class<E> kind, Consumer<E> handler) {
      services.topics().listen(self(), kind, handler);
    }

    @Override
    public List<NodeInfo> nodes() {
      return nodes.get();
    }

    @Override
    public Players players() {
      return players.apply(cell);
    }

    @Override
    public Rooms rooms() {
      return rooms.apply(cell);
    }

    @Override
    public Store store() {
      if (store == null) {
        store = stores.of(cell, this);
      }
      return store;
    }

    @Override
    public Timers timers() {
      return self().timers();
    }

    @Override
    public Instant now() {
      return services.clock().now();
    }

    @Override
    public void onTick(LongConsumer hook) {
      noteChange();
      ticks.onTick(self(), hook);
    }

    @Override
    public void onTickEvery(Duration period, LongConsumer hook) {
      noteChange();
      ticks.onTickEvery(self(), period, hook);
    }

    @Override
    public void beforeSleep(Consumer<Duration> hook) {
      noteChange();
      ticks.beforeSleep(self(), hook);
    }

    @Override
    public <T> CompletionStage<T> blocking(Callable<T> work) {
      return self().adopt(BlockingPool.submit(blocking, plugin.classLoader(), work));
    }

    @Override
    public CompletionStage<HttpResponse> fetch(HttpRequest request) {
      if (!request.method().equals("GET")) {
        noteChange();
      }
      return self().adopt(fetcher.fetch(request));
    }
  }
}
