package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.tactus.testkit.TestRoom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** What the limit on a callback's time does to a room, and to its replays. */
class RoomTimeTest extends LuaFixture {
  private static final int WORK = 1;
  private static final int CHAT = 2;
  private static final int ENDLESS = 3;

  private TestRoom room;

  @BeforeEach
  void join() {
    builder.set("plugins.lua.max_run_time", "150ms");
    script(
        "rooms/busy.lua",
        """
        return { actions = {
          function()
            for _ = 1, 3 do
              for _ = 1, 30000 do end
              print "freeze"
            end
            for _ = 1, 30000 do end
          end,
          function(_, _, line) return { line:match "^(.-) (.-) (.-) (.-)!$" } end,
          function(room, player)
            for round = 1, math.maxinteger do
              for _ = 1, 100000 do end
              room:send(player, 1, round)
            end
          end,
        } }
        """);
    start();
    room = node.login("ann").create("busy", null, null);
  }

  @Test
  void timeInWhichTheThreadDoesNotRunIsNotCounted() {
    AppenderBase<ILoggingEvent> freezer =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent line) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
          }
        };
    Logger log = (Logger) LoggerFactory.getLogger("lua");
    freezer.start();
    log.addAppender(freezer);
    try {
      assertThat(room.request(WORK, null).code()).isEqualTo(200);
    } finally {
      log.detachAppender(freezer);
    }

    assertThat(logged("freeze")).hasSize(3);
    assertThat(room.closedReason()).isEmpty();
  }

  @Test
  void aChatLineThatBacktracksIsStopped() {
    assertThat(room.request(CHAT, "a b c d!", String[].class)).containsExactly("a", "b", "c", "d");
    room.request(CHAT, " ".repeat(8000));

    assertThat(room.closedReason()).contains("script_timeout");
  }

  @Test
  void aMatchThatTimedOutReplaysWhereverTheReplayIsStopped() {
    room.request(ENDLESS, null);
    node.settle();

    assertThat(room.closedReason()).contains("script_timeout");
    assertThat(node.records()).singleElement().satisfies(node::verify);
  }
}
