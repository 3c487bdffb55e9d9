package dev.tactus.core.room;

import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import dev.tactus.core.journal.Input;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Output;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.core.service.ServiceAddress;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.store.Operation;
import dev.tactus.core.store.Stores;
import dev.tactus.core.timer.Backoff;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Payload;
import dev.tactus.core.value.RawData;
import dev.tactus.spi.store.GroupId;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a room's calls and store operations, and repeats each under one key until it has an answer.
 *
 * @param callLimit ends a call to a service that never answers, so that its room can close
 */
public record RoomCallRunner(Stores stores, Duration callLimit) {

  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));

  /** The stage gives the input with the result, and never fails. */
  CompletionStage<Input> run(LiveRoom room, Output.RoomCall made, KeyedQueue<GroupId> storeCalls) {
    ServiceCell cell = room.cell;
    Kind kind = room.kind();
    CompletionStage<ByteString> result;
    if (made instanceof Output.Call call) {
      result =
          call(
              room.id(),
              cell,
              call.service(),
              call.method(),
              call.data(),
              Long.toString(call.number()),
              callLimit);
    } else {
      Operation<?> operation = ((Output.StoreCall) made).operation();

      result =
          storeCalls.add(
              operation.group(),
              () ->
                  persist(
                      room.id(),
                      cell,
                      "store operation",
                      Durations.FOREVER,
                      () -> cell.adopt(stores.run(operation)).thenApply(kind::write)));
    }
    return result.handle(
        (data, failure) ->
            failure == null
                ? Inputs.result(made.number(), data)
                : Inputs.result(made.number(), Failures.explainQuietly(failure)));
  }

  /** {@code tag} tells the call from the room's others. */
  static CompletionStage<ByteString> call(
      String room,
      ServiceCell cell,
      String service,
      String method,
      ByteString data,
      String tag,
      Duration limit) {
    Payload payload =
        data.isEmpty() ? Payload.NONE : new Payload.Copied(new Json(data.toByteArray()));
    ServiceAddress callee = ServiceAddress.ofName(cell, service);
    return persist(
        room,
        cell,
        "call of " + service + "." + method,
        limit,
        () ->
            callee
                .call(
                    method, payload, room + "/" + tag, RawData.class, cell.services().callTimeout())
                .thenApply(reply -> reply == null ? ByteString.EMPTY : reply.bytes()));
  }

  /** Repeats the attempt while it fails for a cause that may pass. */
  static <T> CompletionStage<T> persist(
      String room,
      ServiceCell cell,
      String what,
      Duration limit,
      Supplier<CompletionStage<T>> attempt) {
    long deadline = cell.services().clock().nanos() + Durations.nanos(limit);
    AtomicBoolean hasWarned = new AtomicBoolean();
    return BACKOFF.retry(
        cell.timers()::after,
        attempt,
        thrown -> {
          TactusException failure = cell.explain(thrown);
          boolean retries = mayPass(failure) && cell.services().clock().nanos() < deadline;
          if (retries ? !hasWarned.getAndSet(true) : failure.code() != 422) {
            LOG.warn(
                retries ? "Room {} will repeat its {}: {}" : "Room {}'s {} failed: {}",
                room,
                what,
                failure.getMessage());
          }
          return retries;
        });
  }

  /** Whether another try might go better. */
  private static boolean mayPass(TactusException failure) {
    return failure.code() == 504 || (failure.code() == 503 && !failure.reason().equals("no_store"));
  }
}
