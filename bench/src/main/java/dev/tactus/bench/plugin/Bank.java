package dev.tactus.bench.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.room.RoomClosed;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Write;
import java.util.List;

/**
 * Counts {@link Tally}'s coins and closes. It does nothing itself to filter repeats, so any that
 * Tactus lets through show up.
 */
public final class Bank implements Service {
  public static final int TYPE = 2903;

  /**
   * Replies with a list that has the value of a key: one of the next two, or the id of a room that
   * has closed.
   */
  public static final int READ = 1;

  public static final String COINS = "coins";
  public static final String CLOSES = "closes";

  static final String NAME = "bank";
  static final String PAY = "pay";

  Bank(ServiceContext context) {
    Group books = context.store().group("books");
    context.on(PAY, Void.class, call -> call.replyWith(books.increment(COINS, 1)));
    context.on(
        RoomClosed.METHOD,
        RoomClosed.class,
        call ->
            call.replyWith(
                books.write(
                    List.of(
                        Write.put(call.data().room(), call.data()), Write.increment(CLOSES, 1)))));
    context.publicRoute(
        TYPE,
        READ,
        String.class,
        request ->
            request.replyWith(
                books
                    .get(request.data(), JsonNode.class)
                    .thenApply(value -> value.stream().toList())));
  }
}
