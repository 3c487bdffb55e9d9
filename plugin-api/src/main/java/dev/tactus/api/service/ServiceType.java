package dev.tactus.api.service;

import dev.tactus.api.Internal;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A named way to make a service. The factory runs on the new service's first turn. */
public final class ServiceType {
  /** When and where a type's services start. */
  @Internal
  public enum Start {
    /** At each launch: see {@link ServiceType#onDemand}. */
    ON_DEMAND,
    /** Once in a cluster: see {@link ServiceType#atBoot}. */
    ONCE,
    /** See {@link ServiceType#onEachGameNode}. */
    ON_EACH_GAME_NODE,
    /** See {@link ServiceType#onEveryNode}. */
    ON_EVERY_NODE,
    /** See {@link ServiceType#keyed}. */
    BY_KEY
  }

  private final String name;
  private final Start start;
  private final Class<?> argumentType;
  private final BiFunction<ServiceContext, @Nullable Object, Service> factory;

  private ServiceType(
      String name,
      Start start,
      Class<?> argumentType,
      BiFunction<ServiceContext, @Nullable Object, Service> factory) {
    if (name.isBlank() || name.contains("/")) {
      throw new IllegalArgumentException("a service type needs a name without '/': " + name);
    }
    this.name = name;
    this.start = start;
    this.argumentType = argumentType;
    this.factory = factory;
  }

  /**
   * A service that starts with its plugin, under the name {@code <plugin id>/<name>}. If it fails
   * to start, so does the plugin. A cluster has one, on a game node; when that node goes, it starts
   * afresh on another.
   */
  public static ServiceType atBoot(String name, Function<ServiceContext, Service> factory) {
    return plain(name, Start.ONCE, factory);
  }

  /**
   * As {@link #atBoot}, with one on each game node of a cluster. A player's requests and events all
   * go to the same one, for as long as the nodes stay the same; a call by name goes to the caller's
   * own node, if it has one.
   */
  public static ServiceType onEachGameNode(String name, Function<ServiceContext, Service> factory) {
    return plain(name, Start.ON_EACH_GAME_NODE, factory);
  }

  /** As {@link #onEachGameNode}, on the nodes of every other role too. For infrastructure. */
  public static ServiceType onEveryNode(String name, Function<ServiceContext, Service> factory) {
    return plain(name, Start.ON_EVERY_NODE, factory);
  }

  private static ServiceType plain(
      String name, Start start, Function<ServiceContext, Service> factory) {
    return new ServiceType(name, start, Void.class, (context, none) -> factory.apply(context));
  }

  /** A service that starts at each {@link ServiceContext#launch(String)}. */
  public static ServiceType onDemand(String name, Function<ServiceContext, Service> factory) {
    return plain(name, Start.ON_DEMAND, factory);
  }

  /** A service that starts at each {@link ServiceContext#launch(String, Object)}. */
  public static <A> ServiceType onDemand(
      String name, Class<A> argumentType, BiFunction<ServiceContext, A, Service> factory) {
    return new ServiceType(
        name,
        Start.ON_DEMAND,
        argumentType,
        (context, argument) -> factory.apply(context, argumentType.cast(argument)));
  }

  /**
   * One service for each key in the whole cluster, such as a guild or an auction. It starts at its
   * first message, on some game node: see {@link ServiceContext#keyed}. It stops after a minute
   * with no message, unless it has a call open or a one-shot timer set.
   *
   * <p>It may also be stopped by a reload, or lost with its node. The next message starts it
   * afresh, so keep what matters in the store. No write of the old one lands after the new one has
   * started.
   */
  public static ServiceType keyed(
      String name, BiFunction<ServiceContext, String, Service> factory) {
    return new ServiceType(
        name,
        Start.BY_KEY,
        String.class,
        (context, key) -> factory.apply(context, String.class.cast(key)));
  }

  /** The name, unique within its plugin. */
  public String name() {
    return name;
  }

  /** When and where it starts. */
  @Internal
  public Start start() {
    return start;
  }

  /** The type of the launch argument; {@code Void} if it takes none. */
  @Internal
  public Class<?> argumentType() {
    return argumentType;
  }

  /** Runs the factory. */
  @Internal
  public Service create(ServiceContext context, @Nullable Object argument) {
    return factory.apply(context, argument);
  }
}
