package dev.tactus.api.service;

import dev.tactus.api.PluginContext;
import java.util.List;
import org.pf4j.ExtensionPoint;

/** The extension point for services. Called once, on the thread that loads plugins; do no I/O. */
public interface ServiceProvider extends ExtensionPoint {
  /** This plugin's types of service. Those for boot start one by one, in this order. */
  List<ServiceType> services(PluginContext plugin);
}
