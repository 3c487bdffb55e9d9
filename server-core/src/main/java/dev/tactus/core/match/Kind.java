package dev.tactus.core.match;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.service.Owner;
import dev.tactus.core.value.DataType;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A kind of room in one generation of its plugin, with its assets as they were at its start. */
public record Kind(Owner owner, RoomType.Definition rules, Map<String, ByteString> assets) {
  private static final int ASSET_BYTES = 64 << 20;

  /** Reads the assets. The exception's message is for the operator. */
  public static Kind load(Owner owner, RoomType.Definition rules) throws IOException {
    Map<String, ByteString> assets = new TreeMap<>();
    for (Map.Entry<String, Path> asset : rules.assets().entrySet()) {
      if (Files.size(asset.getValue()) > ASSET_BYTES) {
        throw new IOException("the asset " + asset.getValue() + " is over 64 MiB");
      }
      assets.put(asset.getKey(), ByteString.copyFrom(Files.readAllBytes(asset.getValue())));
    }
    return new Kind(owner, rules, assets);
  }

  public String name() {
    return rules.name();
  }

  public Values values() {
    return owner.values();
  }

  public boolean ticks() {
    return rules.tickHertz() > 0;
  }

  /** A value as canonical JSON; null is no bytes. */
  public ByteString write(@Nullable Object value) {
    return value == null
        ? ByteString.EMPTY
        : ByteString.copyFrom(values().encodeCanonically(value).json());
  }

  public @Nullable JsonNode tree(ByteString json) {
    return json.isEmpty() ? null : read(json, JsonNode.class);
  }

  /** The reverse of {@link #write}. */
  public <T> T read(ByteString json, Class<T> type) {
    DataType<T> dataType = values().dataType(type);
    return json.isEmpty() ? dataType.absent() : dataType.read(new Json(json.toByteArray()));
  }
}
