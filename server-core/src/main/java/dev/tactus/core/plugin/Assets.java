package dev.tactus.core.plugin;

import com.google.protobuf.ByteString;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.journal.Build;
import dev.tactus.core.match.Kind;
import dev.tactus.core.value.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Reads the files that a kind declares, as they are now or as a match had them. */
record Assets(BuildFolder folder) {
  private static final long LIMIT_BYTES = 64 << 20;

  /** The kind as it is now. Its assets are kept for its matches. */
  Kind current(Generation plugin, RoomType.Definition rules) throws IOException {
    Map<String, ByteString> assets = new HashMap<>();
    Build.Builder build = Build.newBuilder().addAllPlugins(plugin.lineage());
    for (Map.Entry<String, Path> asset : new TreeMap<>(rules.assets()).entrySet()) {
      byte[] bytes = read(asset.getValue());
      assets.put(asset.getKey(), ByteString.copyFrom(bytes));
      build.putAssets(asset.getKey(), folder.keep(bytes, BuildFolder.ASSET));
    }
    return new Kind(plugin, rules, assets, build.build());
  }

  /** The kind with the assets of {@code build}. Unless {@code exact}, today's fill the gaps. */
  Kind recorded(Generation plugin, RoomType.Definition rules, Build build, boolean exact)
      throws IOException {
    Map<String, ByteString> assets = new HashMap<>();
    for (Map.Entry<String, Path> asset : rules.assets().entrySet()) {
      String hash = build.getAssetsOrDefault(asset.getKey(), "");
      Path file = folder.find(hash, BuildFolder.ASSET).orElse(asset.getValue());
      byte[] bytes = exact && Files.notExists(file) ? new byte[0] : read(file);
      if (exact && !Sha256.hex(bytes).equals(hash)) {
        throw new IOException(
            "its asset %s, %s.asset, is not in %s".formatted(asset.getKey(), hash, folder));
      }
      assets.put(asset.getKey(), ByteString.copyFrom(bytes));
    }
    return new Kind(plugin, rules, assets, exact ? build : Build.getDefaultInstance());
  }

  private static byte[] read(Path file) throws IOException {
    if (Files.size(file) > LIMIT_BYTES) {
      throw new IOException("the asset " + file + " is over 64 MiB");
    }
    return Files.readAllBytes(file);
  }
}
