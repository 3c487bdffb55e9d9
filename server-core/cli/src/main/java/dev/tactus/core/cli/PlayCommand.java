package dev.tactus.core.cli;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.badnetwork.NetworkConditions;
import dev.tactus.core.boot.Node;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.playback.Playbacks;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.PlaybackSource;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.pf4j.util.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "play",
    description = "Shows a record to clients on the conf's listeners, and leaves data_dir alone.",
    footer = "%nBeside a running node, give other ports, as in --set listeners.web.port=0.")
final class PlayCommand implements Callable<Integer> {
  private static final int PLAYERS_NAMED = 20;

  @Parameters(paramLabel = "FILE", description = "A match's record.")
  private Path file = Path.of("");

  @Option(
      names = "--as",
      paramLabel = "PLAYER",
      description = "Shows what the player with this id saw. Default: what a spectator would.")
  private @Nullable String as;

  @Option(names = "--speed", paramLabel = "N", description = "From 0.1 to 100. Default: 1.")
  private double speed = 1;

  @Mixin private ConfOptions options = new ConfOptions();
  private final Terminal terminal;

  PlayCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, ReflectiveOperationException {
    try {
      Playbacks.requireSpeed(speed);
    } catch (IllegalArgumentException outOfRange) {
      throw new ConfException("--" + outOfRange.getMessage());
    }
    if (!Files.isRegularFile(file)) {
      throw new ConfException(file + " is not a file");
    }
    try (Terminal.Loaded loaded = terminal.inspectKinds(terminal.configure(options))) {
      return show(open(loaded.kinds()));
    }
  }

  private PlaybackSource open(Kinds builds) throws IOException {
    PlaybackSource.Opener opener = () -> new RecordFile(file);
    try {
      return PlaybackSource.of(opener, builds, as == null ? null : new Player(as));
    } catch (TactusException noSeat) {
      List<String> players =
          PlaybackSource.of(opener, builds, null).outline().closing().getPlayersList();
      throw new ConfException(
          "%s has no seat in %s; its players are %s"
              .formatted(as, file, players.subList(0, Math.min(players.size(), PLAYERS_NAMED))));
    } catch (IOException unplayable) {
      throw new IOException(file + " can't be played: " + unplayable.getMessage(), unplayable);
    }
  }

  /** The node gets a data_dir of its own, for the viewers' logins. */
  private int show(PlaybackSource source) throws IOException, ReflectiveOperationException {
    Path scratch = Files.createTempDirectory("tactus-play-");
    try {
      options.overrides.add("data_dir=" + scratch);
      options.overrides.add("plugins.console.port=0");
      Conf conf = terminal.readConf(options).alone();
      return new RunCommand(terminal)
          .serve(
              conf,
              NetworkConditions.PERFECT,
              node -> {
                node.startShowing(source, speed);
                return banner(source, node);
              });
    } finally {
      FileUtils.delete(scratch);
    }
  }

  private String banner(PlaybackSource source, Node node) {
    String page = "/" + source.kind().plugin().id() + "/";
    return "Playing %s: %d s of %s, as %s saw it%s%n"
            .formatted(
                file,
                TimeUnit.NANOSECONDS.toSeconds(source.end() - source.start()),
                source.kind().name(),
                as == null ? "a spectator" : "player " + as,
                source.isWhole() ? "" : "; the record stops before the match's end")
        + Banner.listeners(node.summary().addresses())
        + Banner.section("room", List.of(Playbacks.FEATURE))
        + Banner.section(
            "page",
            node.summary().pages().stream()
                .filter(address -> address.endsWith(page))
                .map(address -> address + "?" + Playbacks.FEATURE)
                .toList());
  }
}
