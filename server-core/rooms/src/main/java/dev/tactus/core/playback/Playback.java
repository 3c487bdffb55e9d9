package dev.tactus.core.playback;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Service;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.match.Match;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.PlaybackCursor;
import dev.tactus.core.replay.PlaybackSource;
import dev.tactus.core.replay.VisibleStep;
import dev.tactus.core.room.Joinable;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.RoomInfo;
import dev.tactus.core.state.Viewers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The service that shows one record, as a room that can only be watched. Its viewers share one
 * position. Its methods for clients' requests are safe on any thread.
 */
public final class Playback implements Service, Joinable, PlaybackTimeline.Listener {
  private static final Logger LOG = LoggerFactory.getLogger("records");
  private static final Duration FIRST_VIEWER_WAIT = Duration.ofSeconds(30);
  private static final Duration POSITION_INTERVAL = Duration.ofMillis(250);

  /** The data of 1002/6. What is left out stays as it is. */
  public record Control(
      @Nullable String room,
      @Nullable Double speed,
      @Nullable Boolean paused,
      @Nullable Long seek,
      @Nullable Boolean stay) {
    public Control {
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

  final PlaybackSource source;
  private final Playbacks playbacks;
  private final RoomRegistry registry;
  private final ServiceCell cell;
  private final Viewers viewers;
  private final PlaybackTimeline timeline;
  private boolean stays;

  Playback(
      String id,
      PlaybackSource source,
      double speed,
      Playbacks playbacks,
      RoomRegistry registry,
      Executor blocking,
      ServiceCell cell) {
    this.id = id;
    this.source = source;
    this.playbacks = playbacks;
    this.registry = registry;
    this.cell = cell;
    this.viewers =
        new Viewers(
            id,
            registry.presence,
            registry.directory.senderOf(this),
            cell,
            false,
            () -> false,
            () -> null);
    this.timeline = new PlaybackTimeline(source, speed, blocking, cell, this);
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public RoomInfo info() {
    RoomType.Definition rules = source.kind().rules();
    return new RoomInfo(id, rules.name(), rules.tickHertz(), rules.syncEvery(), true);
  }

  @Override
  public long epoch() {
    return 1;
  }

  @Override
  public boolean isLeaving() {
    return false;
  }

  /** Call on its first turn. Playing begins when someone joins. */
  void start() {
    cell.timers().after(FIRST_VIEWER_WAIT, this::endIfEmpty);
    cell.timers()
        .every(
            POSITION_INTERVAL,
            () -> {
              if (!timeline.isPaused()) {
                tellPosition(viewers.everyone(), true);
              }
            });
  }

  /** {@code onJoined} runs before the first push. */
  public void join(ClientRequest<?> request, Runnable onJoined) {
    Player player = request.player();

    request.failWith(
        registry.expecting(
            player,
            this,
            false,
            () ->
                answer(
                    request,
                    () -> {
                      viewers.add(player, false);
                      registry.enter(player, this, false);
                      onJoined.run();
                      tellPosition(List.of(player), false);
                      timeline.run();
                      if (registry.presence.find(player) == null) {
                        // The session ended before the registry knew of this viewer.
                        dismiss(player);
                      }
                    })));
  }

  public void leave(ClientRequest<?> request, Runnable onLeft) {
    answerViewer(
        request,
        () -> {
          dismiss(request.player());
          onLeft.run();
        });
  }

  public void control(ClientRequest<Control> request) {
    answerViewer(
        request,
        () -> {
          apply(request.data());
          tellPosition(viewers.everyone(), false);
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
          if (viewers.has(request.player(), false)) {
            work.run();
          } else {
            request.fail(Match.noSeat());
          }
        });
  }

  private CompletionStage<Void> answer(ClientRequest<?> request, Runnable work) {
    return ServiceTask.<Void>send(
            cell,
            cell.services().callTimeout(),
            () -> {
              work.run();
              return completedFuture(null);
            })
        .exceptionally(
            failure -> {
              request.fail(Failures.isOneOf(failure, "gone") ? Match.noRoom() : failure);
              return null;
            });
  }

  @Override
  public void onPresenceChanged(Player player) {
    cell.post(
        () -> {
          if (viewers.has(player, false)) {
            tellPosition(List.of(player), true);
            viewers.sync(player);
          }
        });
  }

  @Override
  public void resendState(Player player) {
    cell.post(() -> viewers.resend(player));
  }

  @Override
  public void onSessionEnded(Player player) {
    cell.post(() -> dismiss(player));
  }

  void close(String reason) {
    cell.post(() -> end(reason, ByteString.EMPTY));
  }

  @Override
  public void show(List<VisibleStep> steps) {
    for (VisibleStep visible : steps) {
      visible.pushes().forEach(viewers::push);
      Capture state = visible.state();
      if (state != null) {
        viewers.show(visible.tick(), null, state);
      }
    }
    viewers.sync();
  }

  @Override
  public void onSeekDone(VisibleStep reached) {
    if (reached.state() != null) {
      viewers.everyone().forEach(viewer -> viewers.add(viewer, false));
      show(List.of(reached));
    }
  }

  @Override
  public void onEnd(PlaybackCursor.Ending ending) {
    timeline.setPaused(true);
    tellPosition(viewers.everyone(), false);
    if (!stays) {
      end(ending.reason(), ending.outcome());
    }
  }

  @Override
  public void onFailure(Throwable failure) {
    boolean differs = failure instanceof Divergence;
    LOG.error(
        "The playback of room {} is closed: {}",
        Long.toUnsignedString(source.outline().closing().getOpening().getGameId()),
        differs ? failure.getMessage() : failure.toString());
    end(differs ? "replay_differs" : "playback_failed", ByteString.EMPTY);
  }

  private Position position() {
    return new Position(
        timeline.positionMillis(),
        timeline.lengthMillis(),
        timeline.speed(),
        timeline.isPaused(),
        source.viewpoint());
  }

  private void tellPosition(List<Player> players, boolean isTransient) {
    PushMessage notice =
        new PushMessage(
            Protocol.ROOMS, Protocol.POSITION, id, cell.plugin().values().encode(position()));
    viewers.push(players, notice, isTransient);
  }

  private void dismiss(Player player) {
    registry.exit(player, this);
    viewers.remove(player);
    endIfEmpty();
  }

  private void endIfEmpty() {
    if (viewers.spectators() == 0) {
      end("empty", ByteString.EMPTY);
    }
  }

  private void end(String reason, ByteString outcome) {
    playbacks.forget(this);
    viewers.tellClosed(reason, outcome, viewer -> registry.exit(viewer, this), () -> {});
    cell.exit();
  }

  @Override
  public void onStop() {
    end("stopping", ByteString.EMPTY);
    timeline.close().thenRun(() -> ended.complete(null));
  }
}
