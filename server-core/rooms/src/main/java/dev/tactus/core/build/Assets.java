package dev.tactus.core.build;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.google.protobuf.ByteString;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.config.Spelling;
import dev.tactus.core.journal.Build;
import dev.tactus.core.match.Kind;
import dev.tactus.core.plugin.BuildFolder;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.PluginFault;
import dev.tactus.core.value.RecordFormat;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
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
      byte[] bytes = load(plugin, asset.getKey(), asset.getValue());
      assets.put(asset.getKey(), ByteString.copyFrom(bytes));
      build.putAssets(asset.getKey(), folder.keep(bytes, BuildFolder.ASSET));
    }
    return new Kind(plugin, rules, assets, build.build(), RecordFormat.CURRENT);
  }

  private static byte[] load(Generation plugin, String name, RoomType.Asset asset)
      throws IOException {
    Path file = asset.file();
    if (file == null) {
      return read(name, asset);
    }
    String what = "the asset " + name + ", " + file + ", ";
    try {
      byte[] bytes = plugin.deployed().read(file, () -> read(name, asset));
      if (asset.type() != null) {
        plugin.values().dataType(asset.type()).check(bytes);
      } else if (file.toString().toLowerCase(Locale.ROOT).endsWith(".json")) {
        new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .readValue(bytes, JsonNode.class);
      }
      return bytes;
    } catch (JsonProcessingException wrong) {
      throw new PluginFault(what + "is wrong" + placeOf(wrong) + ": " + causeOf(wrong));
    } catch (FileSystemException | CharConversionException unreadable) {
      throw new PluginFault(what + "can't be read: " + unreadable);
    }
  }

  private static String placeOf(JsonProcessingException wrong) {
    StringBuilder field = new StringBuilder();
    if (wrong instanceof JsonMappingException misfit) {
      misfit
          .getPath()
          .forEach(
              step ->
                  field.append(
                      step.getFieldName() == null
                          ? "[" + step.getIndex() + "]"
                          : "." + step.getFieldName()));
    }
    return (wrong.getLocation() == null ? "" : " at line " + wrong.getLocation().getLineNr())
        + (field.isEmpty() ? "" : ", in " + field.toString().replaceFirst("^\\.", ""));
  }

  private static String causeOf(JsonProcessingException wrong) {
    if (wrong instanceof UnrecognizedPropertyException unknown) {
      List<String> fields = unknown.getKnownPropertyIds().stream().map(String::valueOf).toList();
      return "there is no such field" + Spelling.hint("", unknown.getPropertyName(), fields);
    }
    if (wrong
        .getOriginalMessage()
        .contains(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES.name())) {
      return "it needs a value";
    }
    return wrong.getCause() instanceof IllegalArgumentException refusal
        ? String.valueOf(refusal.getMessage())
        : wrong.getOriginalMessage();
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
    try (InputStream content = asset.content().open()) {
      byte[] bytes = content.readNBytes(LIMIT_BYTES + 1);
      if (bytes.length > LIMIT_BYTES) {
        throw new IOException("the asset " + name + " is over 64 MiB");
      }
      return bytes;
    }
  }
}
