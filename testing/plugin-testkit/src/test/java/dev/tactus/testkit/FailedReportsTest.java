package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.room.RoomClosed;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.spi.admin.RoomControl;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A close report whose handler throws is kept, shown, and delivered again. */
class FailedReportsTest extends AdminFixture {
  private boolean isBroken = true;
  private String room;

  /** The handler pays before it throws, so a second delivery must not pay again. */
  private void payWinner(ServiceContext main) {
    platform = main.plugin().platform();
    main.on(
        RoomClosed.METHOD,
        RoomClosed.class,
        call ->
            call.replyWith(
                main.store()
                    .group("bank")
                    .increment("paid", 1)
                    .thenRun(
                        () -> {
                          if (isBroken) {
                            bug();
                          }
                          reports.add(call.data());
                        })));
  }

  @BeforeEach
  void finishAMatch() {
    serviceSetUp = this::payWinner;
    start(counter());
    TestRoom played = login("ann").joinOrCreate("game");
    played.request(ADD, 7);
    played.request(FINISH, null);
    node.settle();
    room = played.id();
  }

  private List<RoomControl.FailedReport> kept() {
    return done(control().rooms().failedReports(1000));
  }

  private void assertDeliveredOnce() {
    node.advance(seconds(1));
    assertThat(kept()).isEmpty();
    node.restart();
    assertThat(reports)
        .singleElement()
        .satisfies(report -> assertThat(report.outcome().path("sum").asInt()).isEqualTo(7));
    assertThat(bank()).isEqualTo(1);
  }

  @Test
  void itIsShownAndStaysUntilAStartDeliversIt() {
    node.crash();
    assertThat(kept())
        .singleElement()
        .satisfies(
            one -> {
              assertThat(List.of(one.room(), one.kind(), one.service()))
                  .containsExactly(room, "game", "main");
              assertThat(one.cause()).contains("a bug");
              assertThat(one.report().at("/outcome/sum").asInt()).isEqualTo(7);
            });
    isBroken = false;
    node.restart();
    assertDeliveredOnce();
  }

  @Test
  void aReloadDeliversIt() {
    isBroken = false;
    RoomProvider rooms = plugin -> List.of(counter());
    ServiceProvider services =
        plugin ->
            List.of(
                atBoot(
                    "main",
                    main -> {
                      payWinner(main);
                      main.publicRoute(
                          7,
                          1,
                          Void.class,
                          asked ->
                              asked.replyWith(main.store().group("bank").increment("paid", 0)));
                    }));
    node.reload("game", rooms, services);
    assertDeliveredOnce();
  }

  @Test
  void anOperatorDeliversIt() {
    assertThat(refusalOf(control().rooms().redeliver(room))).isEqualTo("409 report_failed");
    isBroken = false;
    done(control().rooms().redeliver(room));
    assertThat(refusalOf(control().rooms().redeliver(room))).isEqualTo("404 no_report");
    assertDeliveredOnce();
  }

  @Test
  void anOperatorDiscardsIt() {
    done(control().rooms().discardReport(room));
    isBroken = false;
    node.restart();
    assertThat(kept()).isEmpty();
    assertThat(reports).isEmpty();
  }
}
