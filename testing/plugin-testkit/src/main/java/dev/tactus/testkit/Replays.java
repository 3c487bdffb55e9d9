package dev.tactus.testkit;

import dev.tactus.core.boot.Node;
import dev.tactus.core.build.KindCatalog;
import dev.tactus.core.plugin.PluginSource;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.Verifier;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds and replays records for a {@link TestNode}. */
final class Replays {
  private Replays() {}

  static List<Path> in(Path folder) {
    try (Stream<Path> files = Files.exists(folder) ? Files.list(folder) : Stream.empty()) {
      return files
          .filter(file -> file.getFileName().toString().matches(".*\\.rec|tmp_\\d+_tmp"))
          .sorted()
          .toList();
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  static void verifyOn(List<PluginSource> plugins, Node node, Path file) {
    try (KindCatalog changed = new KindCatalog(node.plugins(), node.kinds().declared())) {
      plugins.forEach(changed.archived()::standIn);
      verify(changed, file);
    } catch (IOException unclosable) {
      throw new UncheckedIOException(unclosable);
    }
  }

  static void verify(Kinds kinds, Path file) {
    try (MatchRecord record = new MatchRecord(new RecordFile(file))) {
      new Verifier(record, kinds.kindOf(record.opening())).run(bytes -> {});
    } catch (Divergence divergence) {
      throw new AssertionError(
          file.getFileName() + ": " + String.join("\n", divergence.report()),
          divergence.getCause());
    } catch (IOException unreadable) {
      throw new AssertionError(file + " can't be replayed: " + unreadable.getMessage(), unreadable);
    }
  }
}
