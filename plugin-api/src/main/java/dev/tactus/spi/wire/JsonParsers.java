package dev.tactus.spi.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.google.protobuf.ByteString;
import dev.tactus.api.Internal;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Parsers of clients' JSON, for a {@link Codec}. Each thread reuses its parsers, since making one
 * costs more than reading a small frame. Safe on any thread.
 */
public final class JsonParsers {
  /** The longest name of a field. Parsers cache the names that they meet. */
  public static final int MAX_NAME_BYTES = 256;

  private final JsonFactory settings;
  private final ThreadLocal<Deque<ReusableParser>> spares =
      ThreadLocal.withInitial(ArrayDeque::new);

  /** The parsers throw a {@code StreamConstraintsException} at JSON that nests deeper. */
  public JsonParsers(int maxDepth) {
    this(
        JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(maxDepth)
                    .maxNameLength(MAX_NAME_BYTES)
                    .build())
            .build());
  }

  private JsonParsers(JsonFactory settings) {
    this.settings = settings;
  }

  /** Parsers that have the factory's limits and codec, and take only standard JSON. */
  @Internal
  public static JsonParsers like(JsonFactory settings) {
    return new JsonParsers(settings);
  }

  /** A parser of UTF-8. Close it on this thread, and don't use it after that. */
  public JsonParser open(byte[] json) {
    Deque<ReusableParser> own = spares.get();
    ReusableParser parser = own.isEmpty() ? new ReusableParser(settings, own) : own.pop();
    parser.open(json, settings.getCodec());
    return parser;
  }

  /**
   * Skips the value at the parser's current token, and returns its bytes. Returns null and skips
   * nothing if the parser is of another kind, or if the value's text must be decoded to be checked.
   */
  @Internal
  public static @Nullable ByteString slice(JsonParser parser) throws IOException {
    return parser instanceof ReusableParser own ? own.slice() : null;
  }
}
