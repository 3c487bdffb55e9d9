package dev.tactus.simulation.game;

import dev.tactus.api.room.RoomRef;
import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Each game node's service. It takes players' requests to keyed rooms, guilds and the bank. */
final class Hall implements Service {
  private static final int LETTERS_A_VISIT = 3;
  private static final int LETTERS_A_STREAM = 10;

  private final ServiceContext context;
  private final int sender;
  private @Nullable RoomRef lastFound;
  private int letters;
  private int exitsHeard;

  Hall(ServiceContext context, OwnerChecks owners) {
    this.context = context;
    this.sender = owners.nextNumber();
    context.httpRoute("GET", TestGame.WHO, call -> call.reply(sender));
    context.httpRoute(
        "GET",
        TestGame.WATCH_BANK,
        call -> {
          context.watch(context.service(Bank.NAME), () -> exitsHeard++);
          call.reply(exitsHeard);
        });
    context.httpRoute(
        "GET",
        TestGame.WRITE,
        call -> {
          Optional.ofNullable(lastFound)
              .ifPresent(room -> write(room, LETTERS_A_STREAM, Duration.ofMillis(80)));
          call.reply();
        });
    context.route(TestGame.HALL, TestGame.VISIT, TestGame.Options.class, this::visit);
    context.route(
        TestGame.HALL,
        TestGame.DONATE,
        TestGame.Payment.class,
        request -> pay(context.keyed(Guild.TYPE, request.data().guild()), request));
    context.route(
        TestGame.HALL,
        TestGame.DEPOSIT,
        TestGame.Payment.class,
        request -> pay(context.service(Bank.NAME), request));
  }

  private static void pay(ServiceRef payee, Request<TestGame.Payment> request) {
    request.replyWith(payee.call(Bank.PAY, request.data(), Void.class));
  }

  private void visit(Request<TestGame.Options> request) {
    request.replyWith(
        context
            .rooms()
            .getOrCreate(TestGame.WORLD, request.data().name(), request.data())
            .thenApply(
                room -> {
                  room.reserve(request.player(), null);
                  lastFound = room;
                  write(room, LETTERS_A_VISIT, Duration.ofMillis(2));
                  return room.id();
                }));
  }

  /** The letters aren't awaited, so that several are on their way when the room moves. */
  private void write(RoomRef room, int count, Duration gap) {
    for (int i = 0; i < count; i++) {
      context
          .timers()
          .after(gap.multipliedBy(i), () -> room.send("letter", sender + " " + ++letters));
    }
  }
}
