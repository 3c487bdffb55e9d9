package dev.tactus.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import dev.tactus.core.boot.Node;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.value.RawData;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarInputStream;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.IntStream;

/** What mending costs: the same jars, with and without {@code Plugin-Mend: false}. */
final class Mending implements Benchmark {
  private static final int CLASSES = 1000;
  private static final int TICKS = 2000;
  private static final int MATCHES = 5;

  @Override
  public String name() {
    return "mending";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Map<String, byte[]> library = new TreeMap<>();
    for (String jar : List.of("redis", "auth", "store-sqlite", "lua")) {
      library.putAll(filesOf(lab.home().resolve("plugins-dist/" + jar + ".jar")));
    }
    Map<String, byte[]> own = new TreeMap<>(library);
    own.keySet().removeIf(name -> !name.startsWith("dev/tactus/"));
    library.keySet().removeAll(own.keySet());
    for (String module : List.of("runtime", "rooms", "cluster")) {
      own.putAll(
          filesOf(
              lab.home().resolve("server-core/%s/target/server-%s.jar".formatted(module, module))));
    }
    own.putAll(filesOf(lab.home().resolve("server-core/cli/target/server-core.jar")));
    own.keySet().removeIf(name -> name.startsWith("dev/tactus/core/mend/"));
    return List.of(
        new Figure("A tick of the arena, mended over not", tickRatio(lab), "%.3fx").under(1.05),
        new Figure(
                "Added to loading 1,000 classes of libraries", addedMillis(lab, library), "%.0f ms")
            .under(200),
        new Figure("Added to loading 1,000 of a game's own", addedMillis(lab, own), "%.0f ms")
            .under(200));
  }

  private static Samples tickRatio(Lab lab) throws IOException, InterruptedException {
    Map<String, byte[]> arena = filesOf(lab.home().resolve("plugins-dist/example-arena.jar"));
    try (Node mended = nodeWith(lab, arena, true);
        Node plain = nodeWith(lab, arena, false)) {
      Map<String, Samples> nanos =
          new Rounds(10, 21)
              .alternate(Map.of("on", () -> nanosToPlay(mended), "off", () -> nanosToPlay(plain)));
      return requireNonNull(nanos.get("on")).over(requireNonNull(nanos.get("off")));
    }
  }

  private static Node nodeWith(Lab lab, Map<String, byte[]> files, boolean isMended)
      throws IOException {
    return lab.embeddedNode(
        pluginsDir(lab, files, isMended), "plugins.example-arena.enabled=false");
  }

  /** Steps full matches on this thread, with no journal or socket to hide a difference. */
  private static double nanosToPlay(Node node) throws IOException {
    Kind kind =
        node.plugins().all().stream()
            .flatMap(plugin -> node.kinds().declared().of(plugin).stream())
            .filter(one -> one.name().equals(Arena.KIND))
            .findAny()
            .orElseThrow();
    Opening opening =
        Opening.newBuilder()
            .setSeed(ByteString.copyFrom(new byte[Match.SEED_BYTES]))
            .setOptions("{}")
            .build();
    List<Player> players =
        IntStream.range(0, Arena.PLAYERS).mapToObj(i -> new Player("p" + i)).toList();
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    for (int i = 0; i < MATCHES; i++) {
      Match match = new Match(kind, opening);
      match.open();
      match.step(
          0,
          players.stream()
              .map(player -> Inputs.join(player, Input.Join.Pass.ADMITTED, ByteString.EMPTY))
              .toList());
      for (int tick = 0; tick < TICKS; tick++) {
        RawData steering = RawData.ofJson(Arena.STEERING.get(tick / 30 % Arena.STEERING.size()));
        List<Output> outputs =
            match.step(
                0,
                List.of(Inputs.say(players.get(tick % players.size()), Arena.STEER, steering, "")));
        if (match.isClosed() || outputs.stream().anyMatch(Output.Answer.class::isInstance)) {
          throw new IOException("the match didn't play: " + outputs);
        }
      }
    }
    return (double) (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start);
  }

  private static Samples addedMillis(Lab lab, Map<String, byte[]> source)
      throws IOException, InterruptedException {
    Map<String, byte[]> files = new TreeMap<>();
    List<String> names =
        source.keySet().stream()
            .filter(name -> name.endsWith(".class") && !name.contains("-"))
            .limit(CLASSES)
            .toList();
    if (names.size() < CLASSES) {
      throw new IOException("there are only " + names.size() + " classes to load");
    }
    names.forEach(name -> files.put(name, source.get(name)));
    String extension = ClassLoad.class.getName().replace('.', '/') + ".class";
    files.put(
        extension,
        Files.readAllBytes(lab.home().resolve("bench/target/classes").resolve(extension)));
    files.put("META-INF/extensions.idx", ClassLoad.class.getName().getBytes(UTF_8));
    files.put(ClassLoad.LIST, String.join("\n", names).getBytes(UTF_8));
    String mended = pluginsDir(lab, files, true);
    String plain = pluginsDir(lab, files, false);
    Map<String, Samples> millis =
        new Rounds(1, 9)
            .alternate(
                Map.of(
                    "on",
                    () -> millisToReady(lab, mended),
                    "off",
                    () -> millisToReady(lab, plain)));
    List<Double> on = requireNonNull(millis.get("on")).values();
    List<Double> off = requireNonNull(millis.get("off")).values();
    return new Samples(
        IntStream.range(0, on.size()).mapToObj(round -> on.get(round) - off.get(round)).toList());
  }

  private static double millisToReady(Lab lab, String pluginsDir) throws IOException {
    try (Server node = lab.node(pluginsDir)) {
      if (!node.log().contains(ClassLoad.DONE)) {
        throw new IOException("the plugin didn't load its classes");
      }
      return node.timeToReady().toNanos() / 1e6;
    }
  }

  /** Writes a plugin of these files, and returns the setting that adds it to the shipped ones. */
  private static String pluginsDir(Lab lab, Map<String, byte[]> files, boolean isMended)
      throws IOException {
    Manifest manifest = new Manifest();
    Map.of(
            "Manifest-Version",
            "1.0",
            "Plugin-Id",
            "subject",
            "Plugin-Version",
            "1.0.0",
            "Plugin-Mend",
            String.valueOf(isMended))
        .forEach(manifest.getMainAttributes()::putValue);
    Path folder = lab.newFolder();
    try (JarOutputStream jar =
        new JarOutputStream(Files.newOutputStream(folder.resolve("subject.jar")), manifest)) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        jar.putNextEntry(new JarEntry(file.getKey()));
        jar.write(file.getValue());
      }
    }
    return "plugins_dir=[plugins-dist, " + folder + "]";
  }

  private static Map<String, byte[]> filesOf(Path path) throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    try (JarInputStream jar = new JarInputStream(Files.newInputStream(path))) {
      for (JarEntry entry = jar.getNextJarEntry(); entry != null; entry = jar.getNextJarEntry()) {
        files.put(entry.getName(), jar.readAllBytes());
      }
    }
    return files;
  }
}
