package dev.tactus.lua;

import com.google.protobuf.ByteString;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceType;
import dev.tactus.lua.vm.Library;
import dev.tactus.lua.vm.Profile;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** What the Lua services and rooms of one node share. Safe on any thread. */
final class LuaEnvironment {
  /** What differs between an ordinary node and {@code tactus skynet}. */
  interface Runner {
    /** Writes a line of {@code skynet.error}. */
    void log(ServiceContext from, ByteString line);

    void exit(int status);

    /** The deadline of a call, or nothing for the node's own. */
    Optional<Duration> callDeadline();
  }

  final Library library;
  final Profile profile;
  final Scripts scripts;
  final Runner process;
  final Logger log;
  final Map<String, String> env;
  final Map<String, String> secrets;
  final ServiceRegistry registry = new ServiceRegistry();
  final Descriptors descriptors = new Descriptors();

  /** The sizes of the VMs that are over {@code gc_warn_bytes}, by what they run. */
  final Map<String, Long> largeVms = new ConcurrentHashMap<>();

  /** The current scripts, and then the older ones whose rooms have had applicants to admit. */
  private final List<Scripts> builds = new CopyOnWriteArrayList<>();

  /** The functions that {@code skynet.service} has dumped: the only bytecode safe to load. */
  final Set<ByteString> dumps = ConcurrentHashMap.newKeySet();

  private final Map<String, String> initialEnv;
  private @Nullable Instant startedAt;

  LuaEnvironment(
      Library library,
      Profile profile,
      Scripts scripts,
      Runner process,
      Logger log,
      Map<String, String> env,
      Map<String, String> secrets) {
    this.library = library;
    this.profile = profile;
    this.scripts = scripts;
    this.process = process;
    this.log = log;
    this.env = new ConcurrentHashMap<>(env);
    this.initialEnv = env;
    this.secrets = secrets;
    builds.add(scripts);
  }

  /** The wall clock at uptime 0, as it was first read, so that {@code skynet.time} never jumps. */
  synchronized Instant startedAt(ServiceContext context) {
    if (startedAt == null) {
      startedAt = context.now().minus(context.uptime());
    }
    return startedAt;
  }

  /** Undoes each {@code skynet.setenv}, which would fail if a restarted loader called it again. */
  void resetEnv() {
    env.keySet().retainAll(initialEnv.keySet());
  }

  /** The handle of one of Tactus's own scripts. If it isn't running, {@code parent} launches it. */
  long systemService(String script, ServiceContext parent) {
    return registry.system(
        script,
        () -> LuaService.launch(this, parent, 0, new LuaService.Start(script, Map.of())).handle());
  }

  void noteSize(String vm, long bytes) {
    if (bytes == 0) {
      largeVms.remove(vm);
    } else {
      largeVms.put(vm, bytes);
    }
  }

  /** What {@link LuaService#launch} takes to start a service on these scripts. */
  synchronized int numberOf(Scripts build) {
    if (!builds.contains(build)) {
      builds.add(build);
    }
    return builds.indexOf(build);
  }

  /** The type of service that {@link LuaService#launch} starts. */
  ServiceType serviceType() {
    return ServiceType.onDemand(
        LuaService.TYPE,
        Integer.class,
        (context, build) -> new LuaService(this, builds.get(build), context));
  }
}
