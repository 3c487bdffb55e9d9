package dev.tactus.core.match;

import com.google.protobuf.ByteString;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.snapshot.Snapshots;
import dev.tactus.core.snapshot.UnsavedState;
import dev.tactus.core.value.RecordFormat;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A game's offer to save and restore its state. Call its methods as a step, with no outputs. */
record SavedState<S>(
    MatchContext room,
    Match match,
    Kind kind,
    Duration every,
    Class<S> type,
    Supplier<S> saver,
    Consumer<S> restorer) {

  void save(Snapshot.Builder snapshot) {
    if (kind.format() != RecordFormat.V1) {
      Snapshots.Saved saved = graph();
      snapshot.setGame(saved.bytes()).putAllUnsaved(saved.unsaved()).setViews(match.viewsDigest());
      return;
    }
    // The encoding isn't canonical, because the order of the game's maps is part of its state.
    byte[] json = kind.values().encode(saver.get()).json();
    if (json.length > Snapshots.MAX_BYTES) {
      throw Snapshots.tooLarge();
    }
    snapshot.setGame(ByteString.copyFrom(json));
  }

  /** A match of any format gives its state to another build as format 2 saves it. */
  void saveFor(Kind next, Snapshot.Builder snapshot) {
    Snapshots.Saved saved = snapshotsOf(kind).saveFor(snapshotsOf(next), saver.get(), owner());
    snapshot.setGame(saved.bytes()).putAllUnsaved(saved.unsaved());
  }

  private Snapshots.Saved graph() {
    return snapshotsOf(kind).save(saver.get(), owner());
  }

  void restore(ByteString state, boolean isOfOtherBuild) {
    if (kind.format() == RecordFormat.V1) {
      restorer.accept(kind.read(state, type));
    } else if (isOfOtherBuild) {
      restorer.accept(cast(snapshotsOf(kind).migrate(state, type, owner())));
    } else {
      restorer.accept(cast(snapshotsOf(kind).restore(state, owner())));
    }
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // S is the wrapper's type, and a game may save null.
  private S cast(@Nullable Object state) {
    return (S) MethodType.methodType(type).wrap().returnType().cast(state);
  }

  /** A field that holds something else now than when the snapshot was taken. */
  Optional<String> lostField(Snapshot snapshot) {
    Map<String, Integer> before = snapshot.getUnsavedMap();
    return before.isEmpty() ? Optional.empty() : UnsavedState.lostField(before, graph().unsaved());
  }

  private static Snapshots snapshotsOf(Kind kind) {
    return kind.plugin()
        .values()
        .cached(Snapshots.class, () -> new Snapshots(kind.plugin().classLoader()));
  }

  private Snapshots.Owner owner() {
    Map<String, Object> objects = new HashMap<>();
    objects.put("game", match.game);
    objects.put("room", room);
    objects.put("timers", match.timers);
    objects.put("random", match.random);
    objects.put("store", room.store);
    objects.put("log", match.log);
    if (kind.plugin() instanceof Generation plugin) {
      objects.put("plugin", plugin);
      objects.put("plugin's log", plugin.log());
      List<RoomProvider> providers = plugin.extensions(RoomProvider.class);
      for (int i = 0; i < providers.size(); i++) {
        objects.put("provider " + i, providers.get(i));
      }
    }
    List<Object> callbacks = new ArrayList<>(room.callbacks);
    callbacks.addAll(match.timers.callbacksOfConstructor());
    return new Snapshots.Owner(match.game, objects, callbacks);
  }
}
