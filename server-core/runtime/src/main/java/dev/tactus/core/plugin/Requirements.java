package dev.tactus.core.plugin;

import java.util.regex.Pattern;
import org.pf4j.DefaultVersionManager;
import org.pf4j.PluginDependency;
import org.pf4j.PluginDescriptor;

/** What a plugin's manifest demands of the API and of other plugins. */
final class Requirements {
  private static final Pattern BARE_VERSION = Pattern.compile("\\d+\\.\\d+\\.\\d+");

  private Requirements() {}

  static void checkApi(PluginDescriptor plugin) {
    String range = plugin.getRequires().strip();
    // As in PF4J, a bare version means that version or later.
    if (!allows(BARE_VERSION.matcher(range).matches() ? ">=" + range : range, ApiVersion.CURRENT)) {
      throw new PluginFault(
          "its Plugin-Requires is " + range + ", and this API is " + ApiVersion.CURRENT);
    }
  }

  static void checkVersion(PluginDependency wanted, PluginDescriptor found) {
    if (!allows(wanted.getPluginVersionSupport(), found.getVersion())) {
      throw new PluginFault(
          "it needs %s %s, and that plugin is %s"
              .formatted(
                  wanted.getPluginId(), wanted.getPluginVersionSupport(), found.getVersion()));
    }
  }

  private static boolean allows(String range, String version) {
    try {
      return new DefaultVersionManager().checkVersionConstraint(version, range);
    } catch (RuntimeException unreadable) {
      throw new PluginFault(
          "can't hold version '%s' against '%s'; write them like 1.2.0 and >=1.0.0 & <2.0.0"
              .formatted(version, range));
    }
  }
}
