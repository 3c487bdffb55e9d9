package dev.tactus.core.match;

import dev.tactus.api.TactusException;
import dev.tactus.core.journal.Input;
import dev.tactus.core.service.Failures;
import dev.tactus.core.store.Operation;
import dev.tactus.core.store.StoreChannel;
import dev.tactus.core.value.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A room's calls and store operations that await their results. */
final class Errands implements StoreChannel {
  private static final int LIMIT = 10_000;

  private record Open(Output.Errand errand, Consumer<Input.Result> onResult) {}

  private final String room;
  private final Kind kind;
  private final Outbox outbox;
  private final Map<Long, Open> open = new LinkedHashMap<>();
  private long lastNumber;

  Errands(String room, Kind kind, Outbox outbox) {
    this.room = room;
    this.kind = kind;
    this.outbox = outbox;
  }

  <R> CompletionStage<R> call(
      String service, String method, @Nullable Object data, Class<R> replyType) {
    return send(new Output.Call(++lastNumber, service, method, kind.write(data)), replyType);
  }

  @Override
  public <R> CompletionStage<R> run(Operation<R> operation) {
    Json description = kind.values().encodeCanonically(operation.description());
    return send(new Output.StoreTrip(++lastNumber, description, operation), operation.resultType());
  }

  @Override
  public String keyFor(String what) {
    return room + "/" + ++lastNumber;
  }

  @Override
  public <T> CompletionStage<T> rejoin(CompletionStage<T> stage) {
    return stage;
  }

  private <R> CompletionStage<R> send(Output.Errand errand, Class<R> resultType) {
    if (open.size() >= LIMIT) {
      throw new TactusException(503, "overloaded", "The room awaits " + LIMIT + " results.");
    }
    outbox.offer(errand);
    CompletableFuture<R> stage = new CompletableFuture<>();
    open.put(errand.number(), new Open(errand, result -> complete(stage, result, resultType)));
    return stage;
  }

  private <R> void complete(CompletableFuture<R> stage, Input.Result result, Class<R> type) {
    if (result.hasFailure()) {
      stage.completeExceptionally(Inputs.exception(result.getFailure()));
      return;
    }
    try {
      stage.complete(result.getData().isEmpty() ? null : kind.read(result.getData(), type));
    } catch (RuntimeException misfit) {
      stage.completeExceptionally(Failures.misfit(misfit));
    }
  }

  void onResult(Input.Result result) {
    Open awaited = open.remove(result.getErrand());
    if (awaited != null) {
      awaited.onResult().accept(result);
    }
  }

  boolean isIdle() {
    return open.isEmpty();
  }
}
