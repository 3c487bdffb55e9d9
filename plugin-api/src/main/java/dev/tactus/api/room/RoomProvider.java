package dev.tactus.api.room;

import dev.tactus.api.PluginContext;
import java.util.List;
import org.pf4j.ExtensionPoint;

/** The extension point for rooms. Called once, on the thread that loads plugins; do no I/O. */
public interface RoomProvider extends ExtensionPoint {
  /** This plugin's kinds of room. */
  List<RoomType> rooms(PluginContext plugin);
}
