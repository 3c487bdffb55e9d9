package dev.tactus.simulation.game;

import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import java.time.Duration;

/** Each game node's service. It takes players' requests to keyed rooms, guilds and the bank. */
final class Hall implements Service {
  private static final int LETTERS_A_VISIT = 3;

  private final ServiceContext context;
  private final int sender;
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

  /** The letters aren't awaited, so that several are on their way when the room moves. */
  private void visit(Request<TestGame.Options> request) {
    request.replyWith(
        context
            .rooms()
            .getOrCreate(TestGame.WORLD, request.data().name(), request.data())
            .thenApply(
                room -> {
                  room.reserve(request.player(), null);
                  for (int i = 0; i < LETTERS_A_VISIT; i++) {
                    context
                        .timers()
                        .after(
                            Duration.ofMillis(2L * i),
                            () -> room.send("letter", sender + " " + ++letters));
                  }
                  return room.id();
                }));
  }
}
