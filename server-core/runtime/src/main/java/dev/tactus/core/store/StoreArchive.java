package dev.tactus.core.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.spi.store.Row;
import dev.tactus.spi.store.StoreBackend;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * A store's contents as a file of JSON lines: a head, a line for each row, and an end that counts
 * them. Its methods block, and return the number of rows.
 */
public final class StoreArchive {
  private static final int FORMAT = 1;
  private static final int BATCH_ROWS = 500;
  private static final int BATCH_CHARACTERS = 4 << 20;
  private static final Map<String, Class<? extends Row>> KINDS =
      Map.of(
          "last_revision",
          Row.LastRevision.class,
          "value",
          Row.Value.class,
          "score",
          Row.Score.class,
          "receipt",
          Row.Receipt.class,
          "score_receipt",
          Row.ScoreReceipt.class);

  private final ObjectMapper json =
      new ObjectMapper()
          .enable(
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private final Path file;

  public StoreArchive(Path file) {
    this.file = file.toAbsolutePath();
  }

  /** Writes the file atomically. Only its owner may read it, since it has password hashes. */
  public long export(StoreBackend store) throws IOException {
    Path folder = file.getParent();
    if (folder == null || !Files.isDirectory(folder) || Files.exists(file)) {
      throw new IOException(
          "can't export to " + file + ": name a new file in a folder that exists");
    }
    Path draft = Files.createTempFile(folder, ".store-export", null);
    AtomicLong rows = new AtomicLong();
    try {
      try (Writer out = Files.newBufferedWriter(draft)) {
        write(out, "tactus_store", FORMAT);
        store.dump(
            row -> {
              write(out, kindOf(row), row);
              rows.incrementAndGet();
            });
        write(out, "end", rows.get());
      }
      Files.move(draft, file);
      return rows.get();
    } catch (UncheckedIOException failure) {
      throw new IOException("can't write " + file + ": " + failure.getMessage(), failure);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static String kindOf(Row row) {
    return KINDS.keySet().stream()
        .filter(kind -> row.getClass() == KINDS.get(kind))
        .findFirst()
        .orElseThrow();
  }

  private void write(Writer out, String kind, Object content) {
    try {
      out.write(json.writeValueAsString(Map.of(kind, content)) + "\n");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Validates the whole file before it writes anything. */
  public long importInto(StoreBackend store, boolean overwrite) throws IOException {
    read(rows -> {});
    if (!overwrite) {
      requireEmpty(store);
    }
    try {
      return read(rows -> store.restore(rows).toCompletableFuture().join());
    } catch (CompletionException failure) {
      throw new IOException(
          "the import stopped part-way; run it again with --overwrite: "
              + Objects.requireNonNullElse(failure.getCause(), failure).getMessage(),
          failure);
    }
  }

  private static void requireEmpty(StoreBackend store) throws IOException {
    try {
      store.dump(
          row -> {
            if (!(row instanceof Row.LastRevision)) {
              throw new UncheckedIOException(
                  new IOException(
                      "the store has data already; --overwrite writes the file's over it"));
            }
          });
    } catch (UncheckedIOException refusal) {
      throw refusal.getCause();
    }
  }

  private long read(Consumer<List<Row>> sink) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("there is no file " + file);
    }
    long number = 0;
    long rows = 0;
    List<Row> batch = new ArrayList<>();
    long characters = 0;
    try (BufferedReader in = Files.newBufferedReader(file)) {
      number++;
      JsonNode head =
          json.readTree(Objects.requireNonNullElse(in.readLine(), "").replace("\uFEFF", ""));
      int format = head.path("tactus_store").asInt();
      if (format > FORMAT) {
        throw new IOException(
            "%s is a store export of format %d, and this Tactus reads up to %d"
                .formatted(file, format, FORMAT));
      }
      if (format < 1) {
        throw new IOException(file + " is not a store export");
      }
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        number++;
        if (line.isBlank()) {
          continue;
        }
        JsonNode content = json.readTree(line);
        if (content.has("end")) {
          if (content.path("end").asLong() != rows || !in.lines().allMatch(String::isBlank)) {
            throw new IOException(
                file + " has other rows than its end, on line " + number + ", counts");
          }
          sink.accept(List.copyOf(batch));
          return rows;
        }
        batch.add(row(content));
        rows++;
        characters += line.length();
        if (batch.size() == BATCH_ROWS || characters >= BATCH_CHARACTERS) {
          sink.accept(List.copyOf(batch));
          batch.clear();
          characters = 0;
        }
      }
    } catch (JsonProcessingException | CharacterCodingException | IllegalArgumentException damage) {
      throw new IOException(
          file + " is damaged at line " + number + ", or is no store export", damage);
    }
    throw new IOException(file + " is cut short after line " + number);
  }

  private Row row(JsonNode line) throws JsonProcessingException {
    for (Map.Entry<String, Class<? extends Row>> kind : KINDS.entrySet()) {
      if (line.hasNonNull(kind.getKey())) {
        return json.treeToValue(line.get(kind.getKey()), kind.getValue());
      }
    }
    throw new IllegalArgumentException("no kind of row");
  }
}
