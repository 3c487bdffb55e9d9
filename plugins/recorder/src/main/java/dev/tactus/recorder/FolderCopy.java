package dev.tactus.recorder;

import dev.tactus.spi.admin.Copyable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A snapshot of a folder's records. Running records only grow, so only their lengths are noted. One
 * that finishes later is followed to its new name.
 */
final class FolderCopy implements Copyable.Copy {
  private final RecordFolder folder;
  private final Map<Path, Long> runningLengths = new LinkedHashMap<>();
  private final Map<Path, Path> firstMoves = new ConcurrentHashMap<>();
  private final Set<Path> finishedSince = ConcurrentHashMap.newKeySet();

  FolderCopy(RecordFolder folder) throws IOException {
    this.folder = folder;
    synchronized (folder) {
      for (long gameId : folder.runningIds()) {
        runningLengths.put(folder.running(gameId), Files.size(folder.running(gameId)));
      }
      folder.tellMoves(
          (from, to) -> {
            firstMoves.putIfAbsent(from, to);
            finishedSince.add(to);
          });
    }
  }

  @Override
  public void writeTo(Copyable.Sink archive) throws IOException {
    for (Map.Entry<Path, Long> running : runningLengths.entrySet()) {
      try (InputStream content = follow(running.getKey())) {
        archive.add(running.getKey(), Instant.now(), content, running.getValue());
      }
    }
    for (Path file : finishedBefore()) {
      try (InputStream content = Files.newInputStream(file)) {
        archive.add(file, Files.getLastModifiedTime(file).toInstant(), content, Long.MAX_VALUE);
      } catch (NoSuchFileException expired) {
        // Retention has just removed it.
      }
    }
  }

  private InputStream follow(Path running) throws IOException {
    synchronized (folder) {
      return Files.newInputStream(firstMoves.getOrDefault(running, running));
    }
  }

  private List<Path> finishedBefore() throws IOException {
    List<Path> files = new ArrayList<>(folder.finished());
    files.addAll(folder.damaged());
    synchronized (folder) {
      files.removeAll(finishedSince);
    }
    return files.stream().filter(Files::isRegularFile).toList();
  }

  @Override
  public void close() {
    folder.tellMoves((from, to) -> {});
  }
}
