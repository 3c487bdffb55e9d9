package dev.tactus.codec.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tactus.api.PluginContext;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.DataReader;
import dev.tactus.spi.wire.Inbound;
import dev.tactus.spi.wire.JsonParsers;
import dev.tactus.spi.wire.Outbound;
import java.io.IOException;
import org.pf4j.Extension;

/** The codec {@code json}. */
@Extension
public final class JsonCodec implements Codec {
  record Settings(int maxDepth) {
    Settings {
      if (maxDepth < 2 || maxDepth > 500) {
        throw new IllegalArgumentException("max_depth must be from 2 to 500");
      }
    }
  }

  private final int maxDepth;
  private final JsonParsers parsers;

  public JsonCodec(PluginContext plugin) {
    this(plugin.config(Settings.class));
  }

  JsonCodec(Settings settings) {
    maxDepth = settings.maxDepth();
    parsers = new JsonParsers(maxDepth);
  }

  @Override
  public String name() {
    return "json";
  }

  @Override
  public boolean isText() {
    return true;
  }

  @Override
  public Inbound decode(byte[] frame, DataReader data) throws IOException {
    try {
      return new EnvelopeReader(parsers, frame, data).read();
    } catch (JsonProcessingException broken) {
      // Jackson's own text quotes the input, which may hold a login's secret.
      throw new IOException(describe(broken), broken);
    }
  }

  private String describe(JsonProcessingException broken) {
    if (broken instanceof StreamConstraintsException || broken.getLocation() == null) {

      return "the JSON nests more than %d deep, or has a huge number or a name of over %d bytes"
          .formatted(maxDepth, JsonParsers.MAX_NAME_BYTES);
    }
    return "the JSON is broken near byte " + broken.getLocation().getByteOffset();
  }

  @Override
  public byte[] encode(Outbound envelope) {
    return EnvelopeWriter.write(envelope);
  }
}
