package dev.tactus.core.service;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Tells the other nodes what one service offers, for as long as its generation's phase allows that.
 * Used on the service's turn.
 */
final class Advertisements {
  private record Item(Capability capability, String name) {}

  private final ServiceCell cell;
  private final Map<Item, Boolean> told = new LinkedHashMap<>(2);

  Advertisements(ServiceCell cell) {
    this.cell = cell;
    cell.own(() -> told.replaceAll((item, was) -> tell(item, was, false)));
  }

  void add(Capability capability, String name) {
    Item item = new Item(capability, name);
    told.put(item, tell(item, false, isOffered(item)));
  }

  void refresh() {
    told.replaceAll((item, was) -> tell(item, was, isOffered(item)));
  }

  /** A replaced generation still serves its existing rooms, but takes no new ones. */
  private boolean isOffered(Item item) {
    PluginScope.Phase phase = cell.plugin().phase();
    return phase == PluginScope.Phase.SERVING
        || (phase == PluginScope.Phase.REPLACED && item.capability() != Capability.KIND);
  }

  private boolean tell(Item item, boolean was, boolean is) {
    if (was != is) {
      cell.services.remote.advertise(item.capability(), item.name(), cell.handle(), is);
    }
    return is;
  }
}
