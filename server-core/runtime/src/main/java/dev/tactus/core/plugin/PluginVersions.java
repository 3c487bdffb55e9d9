package dev.tactus.core.plugin;

import com.github.zafarkhaja.semver.Version;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.pf4j.PluginDescriptor;

/** Chooses among several files of one plugin. */
final class PluginVersions {
  private PluginVersions() {}

  /** Stands for a plugin whose files leave no choice. It fails to load, as a broken build does. */
  private record Ambiguous(
      String origin, PluginDescriptor descriptor, boolean isOnByDefault, String cause)
      implements PluginSource {
    @Override
    public Code open(List<ClassLoader> dependencies) {
      throw new PluginFault(cause);
    }
  }

  /** The highest version. If there was more than one file, {@code log} is told of the outcome. */
  static PluginSource highest(List<PluginSource> files, Consumer<String> log) {
    if (files.size() == 1) {
      return files.get(0);
    }
    if (files.stream().map(PluginVersions::versionOf).anyMatch(Optional::isEmpty)) {
      return refuse(files, "have versions that can't be compared; write them like 1.2.0", log);
    }
    Comparator<PluginSource> order =
        Comparator.comparing(
            file -> versionOf(file).orElseThrow(), Version::compareToIgnoreBuildMetadata);
    PluginSource chosen = files.stream().max(order).orElseThrow();
    List<PluginSource> equals =
        files.stream().filter(file -> order.compare(file, chosen) == 0).toList();
    if (equals.size() > 1) {
      return refuse(equals, "have the same version; remove one, or raise its version", log);
    }
    log.accept(
        "Plugin %s: %s has the higher version, so it is used in place of %s"
            .formatted(
                chosen.descriptor().getPluginId(),
                describe(List.of(chosen)),
                describe(files.stream().filter(file -> !file.equals(chosen)).toList())));
    return chosen;
  }

  /** Not strictly, since Maven projects often have versions such as 1.0-SNAPSHOT. */
  private static Optional<Version> versionOf(PluginSource file) {
    return Version.tryParse(file.descriptor().getVersion(), false);
  }

  private static PluginSource refuse(List<PluginSource> files, String why, Consumer<String> log) {
    PluginSource first = files.get(0);
    String id = first.descriptor().getPluginId();
    String cause = "%s are the same plugin, %s, and %s".formatted(describe(files), id, why);
    log.accept(cause);
    return new Ambiguous(first.origin(), first.descriptor(), first.isOnByDefault(), cause);
  }

  private static String describe(List<PluginSource> files) {
    return files.stream()
        .map(file -> file.origin() + " (" + file.descriptor().getVersion() + ")")
        .collect(Collectors.joining(" and "));
  }
}
