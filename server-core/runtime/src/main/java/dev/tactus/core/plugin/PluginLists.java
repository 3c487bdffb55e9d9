package dev.tactus.core.plugin;

import dev.tactus.core.config.ConfException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * PF4J's {@code disabled.txt} and {@code enabled.txt} in the plugin folders, as they were at one
 * moment. The first turns off the plugins that it names. The second, unless it is empty, turns off
 * the other plugins of its own folder, so a list for a game's folder spares the shipped ones.
 *
 * @param ids what each file names
 */
record PluginLists(Map<Path, List<String>> ids) {
  static final PluginLists NONE = new PluginLists(Map.of());

  private static final String DISABLED = "disabled.txt";
  private static final String ENABLED = "enabled.txt";

  static List<Path> filesIn(Collection<Path> folders) {
    return folders.stream()
        .flatMap(folder -> Stream.of(DISABLED, ENABLED).map(folder::resolve))
        .filter(Files::exists)
        .toList();
  }

  static PluginLists read(Collection<Path> folders) {
    Map<Path, List<String>> ids = new LinkedHashMap<>();
    for (Path file : filesIn(folders)) {
      List<String> lines = linesOf(file);
      for (String line : lines) {
        if (!PluginJar.ID.matcher(line).matches()) {
          throw new ConfException(
              "%s must be UTF-8, with one plugin's id on each line, and has '%s'"
                  .formatted(file, line.replaceAll("\\p{C}", "?")));
        }
      }
      ids.put(file, lines);
    }
    return new PluginLists(ids);
  }

  private static List<String> linesOf(Path file) {
    try {
      return EditorFiles.text(Files.readAllBytes(file))
          .lines()
          .map(line -> line.replaceFirst("#.*", "").strip())
          .filter(line -> !line.isEmpty())
          .toList();
    } catch (IOException unreadable) {
      throw new ConfException(file + " can't be read: " + unreadable);
    }
  }

  /** The file that turns this plugin off. {@code folder} is the one that has its jar. */
  Optional<Path> disabling(String id, Optional<Path> folder) {
    return ids.keySet().stream()
        .filter(file -> file.endsWith(DISABLED) && names(file, id))
        .findFirst()
        .or(
            () ->
                folder
                    .map(own -> own.resolve(ENABLED))
                    .filter(file -> !ids.getOrDefault(file, List.of()).isEmpty())
                    .filter(file -> !enables(id)));
  }

  boolean enables(String id) {
    return ids.keySet().stream().anyMatch(file -> file.endsWith(ENABLED) && names(file, id));
  }

  private boolean names(Path file, String id) {
    return ids.getOrDefault(file, List.of()).contains(id);
  }
}
