package dev.tactus.core.room;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.PlaybackCursor;
import dev.tactus.core.replay.PlaybackSource;
import dev.tactus.core.replay.VisibleStep;
import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.value.Json;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The service that shows one record, as a room that can only be watched. Its viewers share one
 * position. Its package-private methods are thread-safe, but for {@link #start}.
 */
final class Playback implements Service, PlaybackTimeline.Screen {
  private static final Logger LOG = LoggerFactory.getLogger("records");
  private static final Duration FIRST_VIEWER_WAIT = Duration.ofSeconds(30);
  private static final Duration POSITION_INTERVAL = Duration.ofMillis(250);

  /** The data of 1002/6. What is left out stays as it is. */
  record Control(
      @Nullable String room,
      @Nullable Double speed,
      @Nullable Boolean paused,
      @Nullable Long seek,
      @Nullable Boolean stay) {
    Control {
      if (speed != null) {
        Playbacks.requireSpeed(speed);
      }
      if (seek != null && seek < 0) {
        throw new IllegalArgumentException("seek can't be negative");
      }
    }
  }

  /** The reply to 1002/6, and the push 103. Times are in milliseconds. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Position(
      long position, long length, double speed, boolean paused, @Nullable Player as) {}

  final String id;

  /** Completes once it has let go of its record. */
  final CompletableFuture<Void> ended = new CompletableFuture<>();

  final PlaybackSource programme;
  private final RoomHost host;
  private final ServiceCell cell;
  private final Viewers audience;
  private final PlaybackTimeline timeline;
  private boolean stays;

  Playback(String id, PlaybackSource programme, double speed, RoomHost host, ServiceCell cell) {
    this.id = id;
    this.programme = programme;
    this.host = host;
    this.cell = cell;
    this.audience = new Viewers(id, host, cell);
    this.timeline = new PlaybackTimeline(programme, speed, host, cell, this);
  }

  /** Its first turn. It plays once someone joins. */
  void start() {
    cell.timers().after(FIRST_VIEWER_WAIT, this::endIfEmpty);
    cell.timers()
        .every(
            POSITION_INTERVAL,
            () -> {
              if (!timeline.isPaused()) {
                tellPosition(audience.everyone(), true);
              }
            });
  }

  /** {@code welcome} runs before the first push. */
  void join(ClientRequest<?> request, Runnable welcome) {
    Player player = request.player();
    answer(
        request,
        () -> {
          audience.add(player, false);
          host.directory.enter(player, this);
          welcome.run();
          tellPosition(List.of(player), false);
          timeline.run();
          if (host.sessions.find(player) == null) {
            dismiss(player); // It ended before the directory knew of this viewer.
          }
        });
  }

  void leave(ClientRequest<?> request, Runnable farewell) {
    answerViewer(
        request,
        () -> {
          dismiss(request.player());
          farewell.run();
        });
  }

  void control(ClientRequest<Control> request) {
    answerViewer(
        request,
        () -> {
          apply(request.data());
          tellPosition(audience.everyone(), false);
          request.reply(position());
          timeline.run();
        });
  }

  private void apply(Control control) {
    stays = requireNonNullElse(control.stay(), stays);
    if (control.seek() != null) {
      timeline.seek(control.seek());
    } else if (Boolean.FALSE.equals(control.paused()) && stays && timeline.isAtEnd()) {
      timeline.seek(0);
    }
    timeline.setSpeed(requireNonNullElse(control.speed(), timeline.speed()));
    timeline.setPaused(requireNonNullElse(control.paused(), timeline.isPaused()));
  }

  private void answerViewer(ClientRequest<?> request, Runnable work) {
    answer(
        request,
        () -> {
          if (audience.has(request.player(), false)) {
            work.run();
          } else {
            request.fail(Match.noSeat());
          }
        });
  }

  private void answer(ClientRequest<?> request, Runnable work) {
    cell.offer(
        new Message() {
          @Override
          public void deliver() {
            work.run();
          }

          @Override
          public void reject(TactusException why) {
            request.fail(why.reason().equals("overloaded") ? why : Match.noRoom());
          }
        });
  }

  void onPresenceChanged(Player player) {
    cell.post(
        () -> {
          if (audience.has(player, false)) {
            tellPosition(List.of(player), true);
            audience.sync(player);
          }
        });
  }

  void onStateMissed(Player player) {
    cell.post(() -> audience.refresh(player));
  }

  void onSessionEnded(Player player) {
    cell.post(() -> dismiss(player));
  }

  void close(String reason) {
    cell.post(() -> end(reason, ByteString.EMPTY));
  }

  @Override
  public void show(List<VisibleStep> scenes) {
    for (VisibleStep scene : scenes) {
      scene.pushes().forEach(audience::push);
      Json state = scene.state();
      if (state != null) {
        audience.show(scene.tick(), new Output.State(null, state));
      }
    }
    audience.sync();
  }

  @Override
  public void cutTo(VisibleStep still) {
    if (still.state() != null) {
      audience.everyone().forEach(viewer -> audience.add(viewer, false));
      show(List.of(still));
    }
  }

  @Override
  public void onEnd(PlaybackCursor.Ending ending) {
    timeline.setPaused(true);
    tellPosition(audience.everyone(), false);
    if (!stays) {
      end(ending.reason(), ending.outcome());
    }
  }

  @Override
  public void onFailure(Throwable failure) {
    boolean differs = failure instanceof Divergence;
    LOG.error(
        "The playback of room {} is closed: {}",
        Long.toUnsignedString(programme.remains().closing().getOpening().getGameId()),
        differs ? failure.getMessage() : failure.toString());
    end(differs ? "replay_differs" : "playback_failed", ByteString.EMPTY);
  }

  private Position position() {
    return new Position(
        timeline.positionMillis(),
        timeline.lengthMillis(),
        timeline.speed(),
        timeline.isPaused(),
        programme.eyes());
  }

  private void tellPosition(List<Player> viewers, boolean isTransient) {
    PushMessage notice =
        new PushMessage(
            Protocol.ROOMS, Protocol.POSITION, id, cell.plugin().values().encode(position()));
    viewers.forEach(viewer -> audience.send(viewer, notice, isTransient));
  }

  private void dismiss(Player player) {
    host.directory.exit(player, this);
    audience.remove(player);
    endIfEmpty();
  }

  private void endIfEmpty() {
    if (audience.spectators() == 0) {
      end("empty", ByteString.EMPTY);
    }
  }

  private void end(String reason, ByteString outcome) {
    host.playbacks.forget(this);
    audience.everyone().forEach(viewer -> host.directory.exit(viewer, this));
    audience.tellClosed(reason, outcome);
    cell.exit();
  }

  @Override
  public void onStop() {
    end("stopping", ByteString.EMPTY);
    timeline.close().thenRun(() -> ended.complete(null));
  }
}
