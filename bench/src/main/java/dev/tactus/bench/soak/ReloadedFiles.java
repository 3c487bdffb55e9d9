package dev.tactus.bench.soak;

import dev.tactus.bench.rig.Lab;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;

/** Copies of the benchmarks' jar and the soak's scripts, which change so that a node reloads. */
public final class ReloadedFiles {
  private static final String LUA_ROOM = "rooms/lua-parlour.lua";
  private static final Pattern UNLOADED = Pattern.compile("Plugin (bench|lua) \\S+ is unloaded");

  private final Path original;
  private final Path draft;
  private final Path jars;
  private final Path scripts;
  private int count;

  public ReloadedFiles(Lab lab) throws IOException {
    original = lab.home().resolve("bench/target/plugins/bench-plugin.jar");
    draft = lab.newFolder().resolve("draft.jar");
    jars = lab.newFolder();
    scripts = lab.newFolder();
    Files.copy(original, jars.resolve("bench.jar"));
    for (String script : List.of("framework/loader.lua", LUA_ROOM)) {
      Path copy = scripts.resolve(script);
      Files.createDirectories(copy.getParent());
      Files.copy(lab.home().resolve("bench/soak").resolve(script), copy);
    }
  }

  public String jarsSetting() {
    return "plugins_dir=[plugins-dist, " + jars + "]";
  }

  public String scriptsSetting() {
    return "plugins.lua.script_dir=" + scripts;
  }

  public void changeJar() throws IOException {
    Files.copy(original, draft);
    try (FileSystem zip = FileSystems.newFileSystem(draft)) {
      Files.writeString(zip.getPath("edition.txt"), String.valueOf(++count));
    }
    Files.move(draft, jars.resolve("bench.jar"), StandardCopyOption.ATOMIC_MOVE);
  }

  public void changeScripts() throws IOException {
    Files.writeString(scripts.resolve(LUA_ROOM), "-- " + ++count + "\n", StandardOpenOption.APPEND);
  }

  /** How many changes there have been. */
  public int count() {
    return count;
  }

  /** How many generations a node has unloaded, by its log. */
  public static long unloadedIn(String log) {
    return UNLOADED.matcher(log).results().count();
  }
}
