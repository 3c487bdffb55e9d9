package dev.tactus.core.store;

import static java.util.concurrent.CompletableFuture.completedStage;
import static java.util.concurrent.CompletableFuture.failedStage;

import dev.tactus.api.TactusException;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Stored;
import dev.tactus.api.store.Write;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A group, through one service's or room's channel. */
record TypedGroup(TypedStore store, GroupId id, @Nullable String ownKey) implements Group {
  private static final int UPDATE_ATTEMPTS = 200;
  private static final int WAITING_UPDATES = 10_000;

  record Found(@Nullable Entry entry) {}

  @Override
  public <T> CompletionStage<Optional<T>> get(String key, Class<T> type) {
    return getStored(key, type).thenApply(found -> found.map(Stored::value));
  }

  @Override
  public <T> CompletionStage<Optional<Stored<T>>> getStored(String key, Class<T> type) {
    return store
        .channel
        .get(id, StoreLimits.name("A key", key))
        .thenApply(
            found -> found.map(entry -> new Stored<>(decode(entry, type), entry.revision())));
  }

  @Override
  public CompletionStage<Void> put(String key, Object value) {
    return commit(List.of(Write.put(key, value))).thenAccept(commit -> {});
  }

  @Override
  public CompletionStage<Void> delete(String key) {
    return commit(List.of(Write.delete(key))).thenAccept(commit -> {});
  }

  @Override
  public CompletionStage<Long> increment(String key, long amount) {
    return commit(List.of(Write.increment(key, amount)))
        .thenApply(commit -> result(commit, Long.class));
  }

  @Override
  public CompletionStage<Boolean> write(List<Write> writes) {
    StoreLimits.count("The number of writes", writes.size());
    return writes.isEmpty() ? completedStage(true) : commit(writes).thenApply(Commit::applied);
  }

  @Override
  public CompletionStage<List<String>> keys(String after, int limit) {
    return store.page(
        id, List.of("keys", id, after), limit, backend -> backend.keys(id, after, limit));
  }

  @Override
  public Group once(String idempotencyKey) {
    return new TypedGroup(
        store, id, "own:" + StoreLimits.name("An idempotency key", idempotencyKey));
  }

  @Override
  public <T> CompletionStage<T> update(String key, Class<T> type, UnaryOperator<T> change) {
    String once = idempotencyKey(StoreLimits.name("A key", key));
    CompletionStage<Commit> mine =
        store.updates.size() == WAITING_UPDATES
            ? failedStage(
                new TactusException(
                    503, "overloaded", "Too many updates are waiting for the store."))
            : store.updates.add(
                List.of(id, key), store.channel.bind(() -> tryUpdate(key, type, change, once, 1)));
    return store.channel.rejoin(mine).thenApply(commit -> result(commit, type));
  }

  private <T> CompletionStage<Commit> tryUpdate(
      String key, Class<T> type, UnaryOperator<T> change, @Nullable String once, int attempt) {
    if (attempt > UPDATE_ATTEMPTS) {
      throw new TactusException(503, "contended", "Too many others are writing this key.");
    }
    return read(key)
        .thenCompose(
            found -> {
              Entry old = found.orElse(new Entry(key, StoredJson.blank(type), 0));
              Change update;
              try {
                update =
                    new Change(
                        Change.Kind.UPDATE, key, changed(old, type, change), old.revision(), 0);
              } catch (RuntimeException refusal) {
                return firstResultOr(refusal, once);
              }
              return commit(List.of(update), once)
                  .thenCompose(
                      commit ->
                          commit.applied()
                              ? completedStage(commit)
                              : tryUpdate(key, type, change, once, attempt + 1));
            });
  }

  /**
   * Returns the earlier result if this update was already applied. For example, a repeated purchase
   * finds the coins spent, but must still succeed.
   */
  private CompletionStage<Commit> firstResultOr(RuntimeException refusal, @Nullable String once) {
    CompletionStage<Commit> first =
        once == null ? completedStage(Commit.REFUSED) : commit(List.of(), once);
    return first.thenCompose(
        commit -> commit.applied() ? completedStage(commit) : failedStage(refusal));
  }

  private <T> String changed(Entry old, Class<T> type, UnaryOperator<T> change) {
    return StoreLimits.value(
        StoredJson.updated(store.values, old.json(), decode(old, type), type, change));
  }

  private CompletionStage<Optional<Entry>> read(String key) {
    return store
        .channel
        .run(Operation.read(id, key))
        .thenApply(found -> Optional.ofNullable(found.entry()));
  }

  private CompletionStage<Commit> commit(List<Write> writes) {
    List<Change> changes = StoreLimits.together(writes.stream().map(this::change));
    String first = changes.get(0).key();
    String once = idempotencyKey(first);
    return commit(changes, once)
        .thenApply(
            commit -> {
              if (!commit.applied() && once != null && ownKey == null) {
                store.channel.giveBack(subject(first), once);
              }
              return commit;
            });
  }

  private CompletionStage<Commit> commit(List<Change> changes, @Nullable String once) {
    return store.channel.write(id, changes, once);
  }

  private @Nullable String idempotencyKey(String key) {
    return ownKey != null ? ownKey : store.channel.keyFor(subject(key));
  }

  private String subject(String key) {
    return StoreChannel.subject(id, key);
  }

  private Change change(Write write) {
    Change.Kind kind = Change.Kind.DELETE;
    String operand = "";
    if (write.value().isPresent()) {
      kind = Change.Kind.PUT;
      Object value = write.value().get();
      operand = StoreLimits.value(store.values.encodeExactly(value, value.getClass()));
    } else if (write.amount().isPresent()) {
      kind = Change.Kind.INCREMENT;
      operand = write.amount().get().toString();
    }
    return new Change(
        kind,
        StoreLimits.name("A key", write.key()),
        operand,
        write.revision().map(StoreLimits::revision).orElse(Change.ANY_REVISION),
        write.lifetime().map(Duration::toMillis).orElse(0L));
  }

  private <T> T result(Commit commit, Class<T> type) {
    return decode(commit.entries().get(0), type);
  }

  private <T> T decode(Entry entry, Class<T> type) {
    try {
      return store.values.dataType(type).read(StoredJson.toRead(store.values, entry.json(), type));
    } catch (TactusException misfit) {
      // This is not a 400, which would blame the client if the caller passed it on.
      throw new IllegalStateException(
          "the value of '"
              + entry.key()
              + "' is no "
              + type.getSimpleName()
              + ": "
              + misfit.getMessage(),
          misfit);
    }
  }
}
