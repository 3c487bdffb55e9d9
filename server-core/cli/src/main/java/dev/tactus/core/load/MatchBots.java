package dev.tactus.core.load;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.client.Client;
import dev.tactus.client.Data;
import dev.tactus.client.Join;
import dev.tactus.client.Room;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.service.Stages;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Guests who play a Tactus match again, in a new room each time. */
final class MatchBots implements BotGroup {
  private static final class Bot {
    final Client client;

    /** Each action is chained to this, so a bot's messages follow its join, in order. */
    CompletableFuture<Optional<Room>> seat = completedFuture(Optional.empty());

    Bot(Client client) {
      this.client = client;
    }
  }

  private final Opening opening;
  private final List<Bot> bots;
  private final LoadCounters counters;

  /** The room of this round, once a bot has made it. */
  private CompletableFuture<Optional<Room>> roundRoom = completedFuture(Optional.empty());

  MatchBots(Opening opening, int size, Target target, LoadCounters counters) {
    this.opening = opening;
    this.counters = counters;
    this.bots =
        Stream.generate(() -> new Bot(new Client(target.address().toString(), target.options())))
            .limit(size)
            .toList();
  }

  @Override
  public int size() {
    return bots.size();
  }

  @Override
  public CompletableFuture<?> connect(int part) {
    return bots.get(part).client.login();
  }

  @Override
  public void perform(BotAction action, long due) {
    Bot bot = bots.get(action.part());
    switch (action.act()) {
      case JOIN -> join(bot, action.data());
      case LEAVE -> leave(bot);
      case INPUT_JSON, INPUT_PROTOBUF ->
          whenSeated(bot, room -> counters.input(trySendInput(room, action)));
      default -> whenSeated(bot, room -> counters.await(request(room, action), due));
    }
  }

  /** The first bot to join creates the room. */
  private void join(Bot bot, ByteString seatData) {
    if (!counters.begin()) {
      return;
    }
    CompletableFuture<Optional<Room>> before = roundRoom;
    CompletableFuture<Optional<Room>> joined =
        bot.seat
            .thenCompose(ready -> before)
            .thenCompose(room -> enter(bot.client, room, seatData))
            .handle(
                (room, failure) -> {
                  counters.joined(failure);
                  return Optional.ofNullable(room);
                });
    bot.seat = joined;
    roundRoom = before.thenCompose(room -> room.isPresent() ? completedFuture(room) : joined);
  }

  private CompletableFuture<Room> enter(Client client, Optional<Room> made, ByteString seatData) {
    Join how = new Join();
    if (!seatData.isEmpty()) {
      how.joinData(Data.json(seatData.toByteArray()));
    }
    if (made.isPresent()) {
      String code = made.get().code();
      return client.join(made.get().id(), code == null ? how : how.code(code));
    }
    if (!opening.getOptions().isEmpty()) {
      how.options(Data.json(opening.getOptionsBytes().toByteArray()));
    }
    return client.create(opening.getKind(), opening.getCode().isEmpty() ? how : how.privately());
  }

  private void whenSeated(Bot bot, Consumer<Room> send) {
    if (!counters.begin()) {
      return;
    }
    bot.seat =
        bot.seat.thenApply(
            seat -> {
              seat.filter(room -> holds(bot, room)).ifPresentOrElse(send, counters::unseated);
              return seat;
            });
  }

  private static CompletableFuture<Data> request(Room room, BotAction action) {
    byte[] bytes = action.data().toByteArray();
    Data data =
        action.act() == BotAction.Act.SAY_PROTOBUF ? Data.protobuf(bytes) : Data.json(bytes);
    try {
      return room.request(action.action(), data, action.key().isEmpty() ? null : action.key());
    } catch (IllegalArgumentException unencodable) {
      return failedFuture(unencodable);
    }
  }

  /** The room may no longer tick, or the codec may not be the recorded one. */
  private static boolean trySendInput(Room room, BotAction action) {
    byte[] bytes = action.data().toByteArray();
    boolean isProtobuf = action.act() == BotAction.Act.INPUT_PROTOBUF;
    try {
      return room.sendInput(isProtobuf ? Data.protobuf(bytes) : Data.json(bytes));
    } catch (IllegalArgumentException | IllegalStateException unsendable) {
      return false;
    }
  }

  /** A failed leave is ignored, since it only means that the match has just ended. */
  private void leave(Bot bot) {
    if (!counters.begin()) {
      return;
    }
    bot.seat =
        bot.seat
            .thenCompose(
                seat ->
                    seat.filter(room -> holds(bot, room))
                        .map(Room::leave)
                        .orElseGet(() -> completedFuture(null)))
            .handle(
                (left, failure) -> {
                  counters.end();
                  return Optional.empty();
                });
  }

  private static boolean holds(Bot bot, Room room) {
    return bot.client.rooms().containsKey(room.id());
  }

  @Override
  public void rewind() {
    bots.forEach(this::leave);
    roundRoom = completedFuture(Optional.empty());
  }

  @Override
  public CompletableFuture<?> disconnect() {
    return Stages.all(
        bots.stream()
            .map(bot -> bot.client)
            .filter(client -> client.player() != null)
            .map(client -> client.logout().whenComplete((done, failure) -> client.close()))
            .toList());
  }
}
