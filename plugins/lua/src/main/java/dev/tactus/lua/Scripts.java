package dev.tactus.lua;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.FileVisitor;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One build of the scripts: the {@code .lua} files of a folder as they were at one moment, by their
 * paths in it, and the settings that they see.
 */
record Scripts(Path folder, NavigableMap<String, ByteString> files, JsonNode settings) {
  static final Scripts NONE =
      new Scripts(Path.of(""), new TreeMap<>(), JsonNodeFactory.instance.objectNode());

  private static final long LIMIT_BYTES = 60 << 20;
  private static final ByteString BOM = ByteString.fromHex("efbbbf");
  private static final List<ByteString> UTF_16_BOMS =
      List.of(ByteString.fromHex("fffe"), ByteString.fromHex("feff"));
  private static final Pattern KEYED = Pattern.compile("keyed/([^/]+)\\.lua");
  private static final Pattern KIND = Pattern.compile("rooms/([^/]+)\\.lua");

  /** A folder that isn't there has none. Hidden files, such as an editor's, are skipped. */
  static Scripts read(Path folder, JsonNode settings) throws IOException {
    NavigableMap<String, ByteString> files = new TreeMap<>();
    long bytes = 0;
    for (Path file : Files.isDirectory(folder) ? scriptsIn(folder) : List.<Path>of()) {
      bytes += Files.size(file);
      if (bytes > LIMIT_BYTES) {
        throw new IOException("the scripts in " + folder + " are over 60 MiB");
      }
      files.put(nameOf(folder.relativize(file)), ByteString.copyFrom(Files.readAllBytes(file)));
    }
    return new Scripts(folder, files, settings);
  }

  private static List<Path> scriptsIn(Path folder) throws IOException {
    List<Path> found = new ArrayList<>();
    FileVisitor<Path> visitor =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes facts) {
            return isHidden(inner) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes facts) {
            if (facts.isRegularFile() && file.toString().endsWith(".lua") && !isHidden(file)) {
              found.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          /** An editor's file may be gone as soon as it is listed, and a link may lead back up. */
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException why) throws IOException {
            if (isHidden(file)
                || why instanceof NoSuchFileException
                || why instanceof FileSystemLoopException) {
              return FileVisitResult.CONTINUE;
            }
            throw why;
          }

          private boolean isHidden(Path entry) {
            return !entry.equals(folder) && String.valueOf(entry.getFileName()).startsWith(".");
          }
        };
    Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    return found;
  }

  private static String nameOf(Path relative) {
    return relative.toString().replace('\\', '/');
  }

  /** The name of the script at a path, which is absolute or starts at the folder. */
  Optional<String> find(String path) {
    try {
      return Optional.of(nameOf(folder.relativize(folder.resolve(path).normalize())))
          .filter(files::containsKey);
    } catch (IllegalArgumentException noPath) {
      return Optional.empty();
    }
  }

  /**
   * As Lua reads a file: with no byte order mark, and a first line that starts with '#' as a
   * comment.
   */
  byte[] source(String name) {
    ByteString text = requireNonNull(files.get(name));
    if (UTF_16_BOMS.stream().anyMatch(text::startsWith)) {
      throw new IllegalArgumentException(name + " is UTF-16; save it as UTF-8");
    }
    text = text.startsWith(BOM) ? text.substring(BOM.size()) : text;
    return (text.startsWith(ByteString.copyFromUtf8("#"))
            ? ByteString.copyFromUtf8("--").concat(text)
            : text)
        .toByteArray();
  }

  /** Warnings about what is allowed, but most likely a mistake. */
  List<String> warnings() {
    return Files.isDirectory(folder)
        ? files.entrySet().stream()
            .filter(file -> !file.getValue().isValidUtf8())
            .map(file -> folder.resolve(file.getKey()) + " is not UTF-8; save it as UTF-8")
            .toList()
        : List.of("plugins.lua.script_dir names " + folder + ", which is not a folder");
  }

  List<String> kinds() {
    return namesMatching(KIND);
  }

  List<String> keyedTypes() {
    return namesMatching(KEYED);
  }

  private List<String> namesMatching(Pattern path) {
    return files.keySet().stream()
        .map(path::matcher)
        .filter(Matcher::matches)
        .map(name -> name.group(1))
        .toList();
  }

  /** The settings, and then each name and file, each after its length. */
  byte[] toBundle() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Stream.concat(
            Stream.of(ByteString.copyFromUtf8(settings.toString())),
            files.entrySet().stream()
                .flatMap(
                    file -> Stream.of(ByteString.copyFromUtf8(file.getKey()), file.getValue())))
        .forEach(
            part -> {
              bytes.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(part.size()).array());
              bytes.writeBytes(part.toByteArray());
            });
    return bytes.toByteArray();
  }

  static Scripts fromBundle(Path folder, byte[] bundle) {
    ByteBuffer in = ByteBuffer.wrap(bundle);
    Supplier<ByteString> next = () -> ByteString.copyFrom(in, in.getInt());
    JsonNode settings = TextFunctions.parse(next.get().toByteArray());
    NavigableMap<String, ByteString> files = new TreeMap<>();
    while (in.hasRemaining()) {
      files.put(next.get().toStringUtf8(), next.get());
    }
    return new Scripts(folder, files, settings);
  }
}
