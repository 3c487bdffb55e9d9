package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A JSON generator that each thread reuses, since creating one costs more than writing a small
 * value. Between uses it holds no plugin's objects.
 */
final class ReusableGenerator {
  private static final int LONGEST_KEPT = 64 * 1024;
  private static final ThreadLocal<@Nullable ReusableGenerator> SPARE = new ThreadLocal<>();
  private static final JsonFactory GENERATORS =
      new JsonFactoryBuilder()
          .rootValueSeparator((String) null)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build();

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final JsonGenerator json;

  private ReusableGenerator() throws IOException {
    json = GENERATORS.createGenerator(bytes);
  }

  static byte[] write(ObjectMapper mapper, @Nullable Object value) throws IOException {
    ReusableGenerator spare = SPARE.get();
    ReusableGenerator scratch = spare != null ? spare : new ReusableGenerator();
    SPARE.set(
        null); // A nested write, or one after a failure, must not reuse a half-used generator.
    mapper.writeValue(scratch.json.setCodec(mapper), value);
    byte[] written = scratch.bytes.toByteArray();
    if (written.length <= LONGEST_KEPT) {
      scratch.bytes.reset();
      scratch.json.setCodec(null).assignCurrentValue(null);
      SPARE.set(scratch);
    }
    return written;
  }
}
