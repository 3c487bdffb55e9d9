package dev.tactus.core.plugin;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Decides which plugins are on. A switch, which {@code admin enable} or {@code admin disable} has
 * left in {@code <data_dir>/switches}, overrides all else. Then come a {@link PluginLists list}
 * that turns it off, the conf, a list that turns it on, and the jar's default.
 */
final class Switches {
  private static final String ON = "enabled";
  private static final String OFF = "disabled";

  private final Plugins plugins;
  private final StateFolder folder;

  Switches(Plugins plugins) {
    this.plugins = plugins;
    this.folder =
        new StateFolder(plugins.installation, "switches", Pattern.compile(ON + "|" + OFF));
  }

  void read() throws IOException {
    folder.read();
  }

  Set<String> ids() {
    return folder.ids();
  }

  Optional<Boolean> of(String id) {
    return folder.get(id).map(ON::equals);
  }

  void set(String id, Optional<Boolean> isOn) throws IOException {
    folder.set(id, isOn.map(on -> on ? ON : OFF));
  }

  Path fileOf(String id) {
    return folder.fileOf(id);
  }

  boolean isOn(String id, Installation installation) {
    return of(id).orElse(isOnInConf(id, installation));
  }

  /** Whether it would be on without its switch. A plugin whose jar is missing counts as wanted. */
  boolean isOnInConf(String id, Installation installation) {
    PluginSource source = plugins.sources.get(id);
    return PluginSettings.enabled(id, installation)
            .orElse(
                source == null || source.isOnByDefault() || plugins.folders.isListedAsEnabled(id))
        && plugins.folders.listDisabling(id).isEmpty();
  }

  /** What the plugin's switch says and what the conf does, or else which list turns it off. */
  Optional<String> describe(String id) {
    boolean confIsOn = isOnInConf(id, plugins.installation);
    return of(id)
        .map(
            isOn ->
                (isOn ? "enabled by admin enable" : "disabled by admin disable")
                    + (isOn == confIsOn ? ", and" : ", though")
                    + " the conf has it "
                    + (confIsOn ? "on" : "off"))
        .or(() -> plugins.folders.listDisabling(id).map(list -> "disabled by " + list));
  }
}
