package dev.tactus.api.service;

import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A named way to make a service. The factory runs on the new service's first turn. */
public final class ServiceType {
  private final String name;
  private final boolean startsAtBoot;
  private final Class<?> argumentType;
  private final BiFunction<ServiceContext, @Nullable Object, Service> factory;

  private ServiceType(
      String name,
      boolean startsAtBoot,
      Class<?> argumentType,
      BiFunction<ServiceContext, @Nullable Object, Service> factory) {
    if (name.isBlank() || name.contains("/")) {
      throw new IllegalArgumentException("a service type needs a name without '/': " + name);
    }
    this.name = name;
    this.startsAtBoot = startsAtBoot;
    this.argumentType = argumentType;
    this.factory = factory;
  }

  /**
   * A service that starts with its plugin, under the name {@code <plugin id>/<name>}. If it fails
   * to start, so does the plugin.
   */
  public static ServiceType atBoot(String name, Function<ServiceContext, Service> factory) {
    return new ServiceType(name, true, Void.class, (context, none) -> factory.apply(context));
  }

  /** A service that starts at each {@link ServiceContext#launch(String)}. */
  public static ServiceType onDemand(String name, Function<ServiceContext, Service> factory) {
    return new ServiceType(name, false, Void.class, (context, none) -> factory.apply(context));
  }

  /** A service that starts at each {@link ServiceContext#launch(String, Object)}. */
  public static <A> ServiceType onDemand(
      String name, Class<A> argumentType, BiFunction<ServiceContext, A, Service> factory) {
    return new ServiceType(
        name,
        false,
        argumentType,
        (context, argument) -> factory.apply(context, argumentType.cast(argument)));
  }

  /** The name, unique within its plugin. */
  public String name() {
    return name;
  }

  /** Whether one starts with the plugin. */
  public boolean startsAtBoot() {
    return startsAtBoot;
  }

  /** The type of the launch argument; {@code Void} if it takes none. */
  public Class<?> argumentType() {
    return argumentType;
  }

  /** Runs the factory. For Tactus to call. */
  public Service create(ServiceContext context, @Nullable Object argument) {
    return factory.apply(context, argument);
  }
}
