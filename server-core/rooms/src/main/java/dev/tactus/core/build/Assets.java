package dev.tactus.core.build;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.journal.Build;
import dev.tactus.core.match.Kind;
import dev.tactus.core.plugin.BuildFolder;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.value.RecordFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the files that a kind declares, as they are now or as a match had them. */
record Assets(BuildFolder folder) {
  private static final int LIMIT_BYTES = 64 << 20;

  /** The kind as it is now. Its assets are kept for its matches. */
  Kind current(Generation plugin, RoomType.Definition rules, List<Build.Plugin> lineage)
      throws IOException {
    Map<String, ByteString> assets = new HashMap<>();
    Build.Builder build = Build.newBuilder().addAllPlugins(lineage);
    for (Map.Entry<String, RoomType.Asset> asset : new TreeMap<>(rules.assets()).entrySet()) {
      byte[] bytes = read(asset.getKey(), asset.getValue());
      assets.put(asset.getKey(), ByteString.copyFrom(bytes));
      build.putAssets(asset.getKey(), folder.keep(bytes, BuildFolder.ASSET));
    }
    return new Kind(plugin, rules, assets, build.build(), RecordFormat.CURRENT);
  }

  /**
   * Exactly the assets of {@code build}. Those of a {@code running} kind needn't have been kept.
   */
  Map<String, ByteString> of(Build build, List<Kind> running) throws IOException {
    Map<String, ByteString> assets = new HashMap<>();
    for (Map.Entry<String, String> asset : build.getAssetsMap().entrySet()) {
      String name = asset.getKey();
      String hash = asset.getValue();
      Optional<ByteString> found =
          running.stream()
              .filter(kind -> hash.equals(kind.build().getAssetsMap().get(name)))
              .map(kind -> requireNonNull(kind.assets().get(name)))
              .findAny();
      assets.put(
          name,
          found.isPresent()
              ? found.get()
              : kept(hash)
                  .orElseThrow(
                      () ->
                          new IOException(
                              "its asset %s, %s.asset, is not in %s"
                                  .formatted(name, hash, folder))));
    }
    return assets;
  }

  /**
   * For changed code: the assets of {@code build} that are still kept, and today's for the rest.
   */
  Map<String, ByteString> nearestTo(Build build, RoomType.Definition rules) throws IOException {
    Map<String, ByteString> assets = new HashMap<>();
    for (Map.Entry<String, RoomType.Asset> asset : rules.assets().entrySet()) {
      Optional<ByteString> kept = kept(build.getAssetsOrDefault(asset.getKey(), ""));
      assets.put(
          asset.getKey(),
          kept.isPresent()
              ? kept.get()
              : ByteString.copyFrom(read(asset.getKey(), asset.getValue())));
    }
    return assets;
  }

  private Optional<ByteString> kept(String hash) throws IOException {
    Optional<Path> file = folder.find(hash, BuildFolder.ASSET);
    return file.isPresent()
        ? Optional.of(ByteString.copyFrom(Files.readAllBytes(file.get())))
        : Optional.empty();
  }

  private static byte[] read(String name, RoomType.Asset asset) throws IOException {
    try (InputStream content = asset.open()) {
      byte[] bytes = content.readNBytes(LIMIT_BYTES + 1);
      if (bytes.length > LIMIT_BYTES) {
        throw new IOException("the asset " + name + " is over 64 MiB");
      }
      return bytes;
    }
  }
}
