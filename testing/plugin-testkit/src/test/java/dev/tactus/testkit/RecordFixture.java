package dev.tactus.testkit;

import dev.tactus.api.room.RoomClosed;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomType;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A node whose kind {@code game} keeps a total, pays through a bank, and reports its closes. */
abstract class RecordFixture extends RoomFixture {
  static final int ADD = 1;
  static final int PAY = 2;
  static final int FINISH = 3;
  static final int PEEK = 4;

  record Total(long sum, long luck, long paid) {}

  /** What a room can't get from Tactus, so a replay differs if a test changes it. */
  long outside;

  final List<RoomClosed> reports = new ArrayList<>();
  Consumer<RoomContext> more = room -> {};

  RecordFixture() {
    serviceSetUp =
        main -> {
          main.on(
              "pay",
              Long.class,
              call -> call.replyWith(main.store().group("bank").increment("paid", call.data())));
          main.on(
              RoomClosed.METHOD,
              RoomClosed.class,
              call -> {
                reports.add(call.data());
                call.reply();
              });
        };
  }

  RoomType counter(Duration snapshots) {
    return kind(room -> {
          Total[] total = {new Total(0, 0, 0)};
          room.answer(
              ADD,
              Long.class,
              (player, amount) ->
                  total[0] =
                      new Total(total[0].sum + amount, room.random().nextLong(), total[0].paid));
          room.on(
              PAY, Long.class, (player, amount) -> room.callThen("main", "pay", amount, "paid"));
          room.onResult(
              "paid",
              result ->
                  total[0] = new Total(total[0].sum, total[0].luck, result.reply(Long.class)));
          room.on(FINISH, Void.class, (player, none) -> room.finish(total[0]));
          room.answer(PEEK, Void.class, (player, none) -> outside);
          room.state(() -> total[0]);
          if (snapshots != null) {
            room.snapshots(snapshots, Total.class, () -> total[0], saved -> total[0] = saved);
          }
          more.accept(room);
        })
        .reportTo("main");
  }

  RoomType counter() {
    return counter(null);
  }

  long bank() {
    return asService(main -> main.store().group("bank").increment("paid", 0)).data(Long.class);
  }

  List<String> recordNames() {
    node.settle();
    return node.records().stream().map(file -> file.getFileName().toString()).toList();
  }

  List<String> reasons() {
    node.settle();
    return reports.stream().map(RoomClosed::reason).toList();
  }

  static List<Frame> framesOf(Path file) throws IOException {
    List<Frame> frames = new ArrayList<>();
    try (RecordFile record = new RecordFile(file)) {
      for (Frame frame = record.next(); frame != null; frame = record.next()) {
        frames.add(frame);
      }
    }
    return frames;
  }

  static void edit(Path file, UnaryOperator<byte[]> change) {
    try {
      Files.write(file, change.apply(Files.readAllBytes(file)));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
