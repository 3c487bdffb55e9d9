package dev.tactus.simulation.game;

import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomClosed;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import java.time.Duration;

/** The {@code atBoot} service. It makes payments, hears of closes, and saves all the time. */
final class Bank implements Service {
  static final String NAME = TestGame.ID + "/bank";
  static final String PAY = "pay";

  private final OwnerChecks.Instance self;

  Bank(ServiceContext context, Checks checks) {
    self = checks.owners.start(NAME, context, true);
    context.onEvent(Event.Ready.class, ready -> self.onReady());
    context.timers().every(Duration.ofMillis(400), self::save);
    context.on(
        PAY,
        TestGame.Payment.class,
        call -> {
          self.checkAlone();
          call.replyWith(
              context.store().group(PaymentChecks.GROUP).increment(call.data().name(), 1));
        });
    context.on(
        RoomClosed.METHOD,
        RoomClosed.class,
        call -> {
          self.checkAlone();
          if (checks.failingReports.holds()) {
            throw TactusException.refused("shut", "The bank is shut.");
          }
          checks.matches.onReported(call.data());
          call.replyWith(
              context
                  .store()
                  .group(PaymentChecks.GROUP)
                  .increment(MatchChecks.receiptFor(call.data().room()), 1));
        });
  }

  @Override
  public void onStop() {
    self.saveLast();
  }
}
