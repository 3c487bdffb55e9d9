package dev.tactus.core.match;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.TactusException;
import dev.tactus.api.room.CallResult;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.service.Failures;
import dev.tactus.core.store.Operation;
import dev.tactus.core.store.StoreChannel;
import dev.tactus.core.value.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A room's calls and store operations that await their results. */
final class RoomCalls implements StoreChannel {
  private static final int LIMIT = 10_000;

  /** An open call. It can be saved only if its result goes to a named {@code handler}. */
  private record Open(
      Output.RoomCall output, Consumer<Input.Result> onResult, @Nullable String handler) {}

  private record Ended(Kind kind, Output.Call call, Input.Result result) implements CallResult {
    @Override
    public <T> T sent(Class<T> type) {
      return kind.read(call.data(), type);
    }

    @Override
    public <R> R reply(Class<R> type) {
      if (result.hasFailure()) {
        throw Inputs.exception(result.getFailure());
      }
      return kind.read(result.getData(), type);
    }

    @Override
    public Optional<TactusException> failure() {
      return result.hasFailure()
          ? Optional.of(Inputs.exception(result.getFailure()))
          : Optional.empty();
    }
  }

  private final String room;
  private final Kind kind;
  private final Outbox outbox;
  private final Handlers handlers;
  private final Map<Long, Open> open = new LinkedHashMap<>();

  /**
   * The chain of each open call that was made while another's result was handled. A chain has the
   * number of its first call.
   */
  private final Map<Long, Long> chains = new HashMap<>(0);

  private long lastNumber;
  private long lastBeforeStep;

  /** The chain whose result is being handled, or 0. */
  private long currentChain;

  RoomCalls(String room, Kind kind, Outbox outbox, Handlers handlers) {
    this.handlers = handlers;
    this.room = room;
    this.kind = kind;
    this.outbox = outbox;
  }

  <R> CompletionStage<R> call(
      String service, String method, @Nullable Object data, Class<R> replyType) {
    return send(new Output.Call(++lastNumber, service, method, kind.writeInOrder(data)), replyType);
  }

  void callThen(String service, String method, @Nullable Object data, String handler) {
    send(named(new Output.Call(++lastNumber, service, method, kind.writeInOrder(data)), handler));
  }

  private Open named(Output.Call call, String name) {
    Consumer<CallResult> handler = handlers.forResult(name);
    return new Open(call, result -> handler.accept(new Ended(kind, call, result)), name);
  }

  @Override
  public <R> CompletionStage<R> run(Operation<R> operation) {
    Json description = kind.values().encodeCanonically(operation.description());
    return send(new Output.StoreCall(++lastNumber, description, operation), operation.resultType());
  }

  @Override
  public String keyFor(String what) {
    return room + "/" + ++lastNumber;
  }

  @Override
  public <T> CompletionStage<T> rejoin(CompletionStage<T> stage) {
    return stage;
  }

  private <R> CompletionStage<R> send(Output.RoomCall output, Class<R> resultType) {
    CompletableFuture<R> stage = new CompletableFuture<>();
    send(new Open(output, result -> complete(stage, result, resultType), null));
    return stage;
  }

  private void send(Open awaited) {
    if (open.size() >= LIMIT) {
      throw new TactusException(503, "overloaded", "The room awaits " + LIMIT + " results.");
    }
    outbox.offer(awaited.output());
    open.put(awaited.output().number(), awaited);
    if (currentChain != 0) {
      chains.put(awaited.output().number(), currentChain);
    }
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
      currentChain = chainOf(awaited);
      chains.remove(result.getErrand());
      try {
        awaited.onResult().accept(result);
      } finally {
        currentChain = 0;
      }
    }
  }

  private long chainOf(Open call) {
    return chains.getOrDefault(call.output().number(), call.output().number());
  }

  void onStepBegins() {
    lastBeforeStep = lastNumber;
  }

  /**
   * The chains of this step's calls and of every open store operation, since an update may be
   * queued behind an earlier one. With {@code all}, also those of earlier calls to services.
   */
  Set<Long> openChains(boolean all) {
    return open.values().stream()
        .filter(
            call ->
                all
                    || call.output() instanceof Output.StoreCall
                    || call.output().number() > lastBeforeStep)
        .map(this::chainOf)
        .collect(Collectors.toSet());
  }

  boolean awaitsAny(Set<Long> wanted) {
    return open.values().stream().map(this::chainOf).anyMatch(wanted::contains);
  }

  boolean isIdle() {
    return open.isEmpty();
  }

  List<Output.RoomCall> outstanding() {
    return open.values().stream().map(Open::output).toList();
  }

  boolean canSave() {
    return open.values().stream().allMatch(awaited -> awaited.handler() != null);
  }

  void save(Snapshot.Builder snapshot) {
    snapshot.setLastErrand(lastNumber);
    for (Open awaited : open.values()) {
      Output.Call call = (Output.Call) awaited.output();
      snapshot
          .addCallsBuilder()
          .setNumber(call.number())
          .setService(call.service())
          .setMethod(call.method())
          .setData(call.data())
          .setHandler(requireNonNull(awaited.handler()));
    }
  }

  void restore(Snapshot snapshot) {
    lastNumber = snapshot.getLastErrand();
    open.clear();
    for (Snapshot.Call saved : snapshot.getCallsList()) {
      Output.Call call =
          new Output.Call(
              saved.getNumber(), saved.getService(), saved.getMethod(), saved.getData());
      open.put(call.number(), named(call, saved.getHandler()));
    }
  }
}
