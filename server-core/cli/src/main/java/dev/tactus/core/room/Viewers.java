package dev.tactus.core.room;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.core.match.Output;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.PushTarget;
import dev.tactus.core.session.Session;
import dev.tactus.core.session.Sessions;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Values;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A room's players and spectators, as far as its outputs have been released, and what they see. */
final class Viewers {
  private static final Duration RETRY = Duration.ofMillis(100);

  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  record Farewell(String reason, @Nullable RawValue outcome, boolean kicked) {}

  private static final class Viewer {
    final Player player;
    final boolean hasSeat;
    @Nullable View own;
    View.@Nullable Version seen;
    long seenOn = Session.AWAY;

    Viewer(Player player, boolean hasSeat) {
      this.player = player;
      this.hasSeat = hasSeat;
    }
  }

  private final String room;
  private final Sessions sessions;
  private final ServiceCell cell;
  private final Values values;
  private final Map<Player, Viewer> viewers = new LinkedHashMap<>();
  private @Nullable View shared;
  private int spectators;
  private volatile int seated;
  private boolean behind;
  private boolean retrying;

  Viewers(String room, RoomHost host, ServiceCell cell) {
    this.room = room;
    this.sessions = host.sessions;
    this.cell = cell;
    this.values = host.values;
  }

  /** Someone who is added again gets whole state again. */
  void add(Player player, boolean hasSeat) {
    Viewer known = viewers.get(player);
    if (known == null || known.hasSeat != hasSeat) {
      remove(player);
      viewers.put(player, new Viewer(player, hasSeat));
      spectators += hasSeat ? 0 : 1;
      seated = viewers.size() - spectators;
    } else {
      known.seen = null;
    }
    behind = true;
  }

  void remove(Player player) {
    Viewer gone = viewers.remove(player);
    spectators -= gone != null && !gone.hasSeat ? 1 : 0;
    seated = viewers.size() - spectators;
  }

  boolean has(Player player, boolean hasSeat) {
    Viewer viewer = viewers.get(player);
    return viewer != null && viewer.hasSeat == hasSeat;
  }

  int spectators() {
    return spectators;
  }

  /** Alone among these methods, it is safe on any thread. */
  int seated() {
    return seated;
  }

  Optional<View> sharedView() {
    return Optional.ofNullable(shared);
  }

  Optional<View> ownView(Player player) {
    return Optional.ofNullable(viewers.get(player)).map(viewer -> viewer.own);
  }

  List<Player> everyone() {
    return List.copyOf(viewers.keySet());
  }

  void push(Output.Push push) {
    PushMessage notice = new PushMessage(Protocol.IN_ROOM, push.action(), room, push.data());
    Player to = push.to();
    if (to == null) {
      for (Player player : viewers.keySet()) {
        if (!push.except().contains(player)) {
          send(player, notice, push.isTransient());
        }
      }
    } else if (has(to, true)) {
      send(to, notice, push.isTransient());
    }
  }

  void send(Player player, PushMessage notice, boolean isTransient) {
    PushTarget session = sessions.find(player);
    if (session != null && isTransient) {
      session.pushTransient(notice);
    } else if (session != null) {
      session.push(notice);
    }
  }

  void show(long tick, Output.State state) {
    if (state.of() == null) {
      shared = updated(shared, tick, state.json());
    } else {
      Viewer viewer = requireNonNull(viewers.get(state.of()));
      viewer.own = updated(viewer.own, tick, state.json());
    }
    behind = true;
  }

  private View updated(@Nullable View view, long tick, Json json) {
    return view == null ? new View(room, tick, json) : view.update(tick, json);
  }

  /** Brings every client up to its view. */
  void sync() {
    if (behind) {
      behind = false;
      viewers.values().forEach(this::sync);
    }
  }

  /** Sends a viewer the whole state again. */
  void refresh(Player player) {
    Viewer viewer = viewers.get(player);
    if (viewer != null) {
      viewer.seen = null;
      sync(viewer);
    }
  }

  void sync(Player player) {
    Viewer viewer = viewers.get(player);
    if (viewer != null) {
      sync(viewer);
    }
  }

  private void sync(Viewer viewer) {
    View view = viewer.own != null ? viewer.own : shared;
    PushTarget session = sessions.find(viewer.player);
    long attachment = session == null ? Session.AWAY : session.attachment();
    if (view == null || session == null || attachment == Session.AWAY) {
      return;
    }
    View.Version seen = viewer.seenOn == attachment ? viewer.seen : null;
    if (view.current().equals(seen)) {
      return;
    }
    if (session.pushTransient(view.since(seen), attachment)) {
      viewer.seen = view.current();
      viewer.seenOn = attachment;
    } else {
      viewer.seen = null;
      retrySoon();
    }
  }

  /** A slow client must get the state even if it never changes again. */
  private void retrySoon() {
    if (!retrying) {
      retrying = true;
      cell.timers()
          .after(
              RETRY,
              () -> {
                retrying = false;
                behind = true;
                sync();
              });
    }
  }

  void tellKicked(Player player, String reason) {
    send(player, farewell(new Farewell(reason, null, true)), false);
  }

  void tellClosed(String reason, ByteString outcome) {
    RawValue json = outcome.isEmpty() ? null : new RawValue(outcome.toStringUtf8());
    PushMessage notice = farewell(new Farewell(reason, json, false));
    viewers.keySet().forEach(player -> send(player, notice, false));
    viewers.clear();
  }

  private PushMessage farewell(Farewell farewell) {
    return new PushMessage(Protocol.ROOMS, Protocol.CLOSED, room, values.encode(farewell));
  }
}
