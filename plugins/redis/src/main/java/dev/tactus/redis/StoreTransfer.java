package dev.tactus.redis;

import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.Row;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads and writes the whole store as rows. */
final class StoreTransfer {
  private final Buckets buckets;
  private final StoreWriter writer;

  StoreTransfer(Buckets buckets, StoreWriter writer) {
    this.buckets = buckets;
    this.writer = writer;
  }

  void dump(Consumer<Row> sink) throws IOException {
    try {
      for (int bucket = 0; bucket < Buckets.COUNT; bucket++) {
        for (String space : buckets.read(bucket, "spaces").join().rest(Fields::text)) {
          dumpValues(bucket, space, sink);
        }
        scan(
            bucket,
            "dump_scores",
            page -> new Row.Score(Buckets.group(page.text()), page.text(), page.number()),
            sink);
        scan(bucket, "dump_receipts", StoreTransfer::receipt, sink);
      }
      sink.accept(
          new Row.LastRevision(
              buckets.readAll("revision").join().stream()
                  .mapToLong(Fields::number)
                  .max()
                  .orElse(0)));
    } catch (CompletionException failure) {
      throw new IOException("The store could not be read to its end, since Redis failed.", failure);
    }
  }

  private void dumpValues(int bucket, String space, Consumer<Row> sink) {
    String name = "";
    String key = "";
    while (true) {
      Fields page = buckets.read(bucket, "dump_values", space, name, key).join();
      if (!page.hasMore()) {
        return;
      }
      while (page.hasMore()) {
        name = page.text();
        Entry entry = page.entry();
        key = entry.key();
        sink.accept(new Row.Value(Buckets.group(space + ":" + name), entry, page.number()));
      }
    }
  }

  private void scan(int bucket, String operation, Function<Fields, Row> row, Consumer<Row> sink) {
    String cursor = "0";
    do {
      Fields page = buckets.read(bucket, operation, cursor).join();
      cursor = page.text();
      page.rest(row).forEach(sink);
    } while (!cursor.equals("0"));
  }

  private static Row receipt(Fields page) {
    GroupId group = Buckets.group(page.text());
    String key = page.text();
    long expires = page.number();
    Fields result = page.take((int) page.number());
    return group.scope() == GroupId.Scope.LEADERBOARD
        ? new Row.ScoreReceipt(group, key, result.number(), expires)
        : new Row.Receipt(group, key, result.rest(Fields::entry), expires);
  }

  CompletionStage<Void> restore(List<Row> rows) {
    return CompletableFuture.allOf(
        rows.stream().map(this::restore).toArray(CompletableFuture<?>[]::new));
  }

  private CompletableFuture<?> restore(Row row) {
    if (row instanceof Row.Value value) {
      Entry entry = value.entry();
      return write(
          value.group(),
          "restore_value",
          Stream.of(entry.key(), entry.json(), entry.revision(), value.expires()));
    }
    if (row instanceof Row.Score score) {
      return write(score.board(), "restore_score", Stream.of(score.player(), score.score()));
    }
    if (row instanceof Row.Receipt receipt) {
      Stream<Object> result =
          receipt.entries().stream()
              .flatMap(entry -> Stream.of(entry.key(), entry.json(), entry.revision()));
      return write(
          receipt.group(),
          "restore_receipt",
          Stream.concat(Stream.of(receipt.key(), receipt.expires()), result));
    }
    if (row instanceof Row.ScoreReceipt receipt) {
      return write(
          receipt.board(),
          "restore_receipt",
          Stream.of(receipt.key(), receipt.expires(), receipt.sum()));
    }
    return buckets.writeAll(writer, "restore_revision", ((Row.LastRevision) row).revision());
  }

  private CompletableFuture<?> write(GroupId group, String operation, Stream<Object> arguments) {
    return buckets.write(
        writer,
        Buckets.of(group),
        operation,
        Stream.concat(Stream.of(Buckets.name(group)), arguments).toList());
  }
}
