package dev.tactus.core.match;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.journal.Build;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.value.DataType;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.RecordFormat;
import dev.tactus.core.value.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A kind of room in one generation of its plugin, with its assets as they were at its start. The
 * format has the rules that its matches run under.
 */
public record Kind(
    PluginScope plugin,
    RoomType.Definition rules,
    Map<String, ByteString> assets,
    Build build,
    RecordFormat format) {

  public String name() {
    return rules.name();
  }

  public Values values() {
    return plugin.values().in(format);
  }

  public boolean ticks() {
    return rules.tickHertz() > 0;
  }

  /** Runs the game's constructor. */
  Room create(RoomContext context, ByteString options) {
    return create(rules.factory(), context, options);
  }

  private <O> Room create(RoomType.Factory<O> factory, RoomContext context, ByteString options) {
    return factory.create().apply(context, read(options, factory.optionsType()));
  }

  /** A value as canonical JSON; null is no bytes. */
  public ByteString write(@Nullable Object value) {
    return value == null
        ? ByteString.EMPTY
        : ByteString.copyFrom(values().encodeCanonically(value).json());
  }

  /** As {@link #write}, but maps and sets keep their order. Format 1 sorted them all. */
  public ByteString writeInOrder(@Nullable Object value) {
    return value == null || format == RecordFormat.V1
        ? write(value)
        : ByteString.copyFrom(values().encode(value).json());
  }

  /** As {@link #write}, for what the room's viewers see. */
  ByteString show(@Nullable Object value) {
    return value == null ? ByteString.EMPTY : ByteString.copyFrom(values().show(value).json());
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
