package dev.tactus.core.room;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import dev.tactus.core.journal.Input;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Output;
import dev.tactus.core.service.ServiceAddress;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.store.GroupLines;
import dev.tactus.core.store.Operation;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Payload;
import dev.tactus.core.value.RawData;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a room's errands, again and again under one key, until each has an answer. */
final class RoomCallRunner {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  private final String room;
  private final Kind kind;
  private final RoomHost host;
  private final ServiceCell cell;

  RoomCallRunner(String room, Kind kind, RoomHost host, ServiceCell cell) {
    this.room = room;
    this.kind = kind;
    this.host = host;
    this.cell = cell;
  }

  /** The stage gives the input with the result, and never fails. */
  CompletionStage<Input> run(Output.RoomCall errand, GroupLines lines) {
    CompletionStage<ByteString> result =
        errand instanceof Output.Call call
            ? call(call.service(), call.method(), call.data(), Long.toString(call.number()))
            : visitStore(((Output.StoreCall) errand).operation(), lines);
    return result.handle(
        (data, failure) ->
            failure == null
                ? Inputs.result(errand.number(), data)
                : Inputs.result(errand.number(), cell.explain(failure)));
  }

  CompletionStage<ByteString> call(String service, String method, ByteString data, String tag) {
    Payload payload =
        data.isEmpty() ? Payload.NONE : new Payload.Copied(new Json(data.toByteArray()));
    ServiceAddress callee = ServiceAddress.ofName(cell, service);
    Duration deadline = host.services.callTimeout();
    return persist(
        trip(
            "call of " + service + "." + method,
            () ->
                callee
                    .call(method, payload, room + "/" + tag, RawData.class, deadline)
                    .thenApply(reply -> reply == null ? ByteString.EMPTY : reply.bytes())));
  }

  private CompletionStage<ByteString> visitStore(Operation<?> operation, GroupLines lines) {
    Trip trip =
        trip(
            "store operation", () -> cell.adopt(host.stores.run(operation)).thenApply(kind::write));
    return lines.join(operation.group(), () -> persist(trip));
  }

  private Trip trip(String what, Supplier<CompletionStage<ByteString>> attempt) {
    return new Trip(
        what, attempt, host.clock.nanos() + PATIENCE.toNanos(), new CompletableFuture<>());
  }

  private CompletionStage<ByteString> persist(Trip trip) {
    attempt(trip, FIRST_PAUSE);
    return trip.outcome();
  }

  private record Trip(
      String what,
      Supplier<CompletionStage<ByteString>> attempt,
      long deadline,
      CompletableFuture<ByteString> outcome) {}

  private void attempt(Trip trip, Duration pause) {
    completedFuture(trip)
        .thenCompose(same -> trip.attempt().get())
        .whenComplete(
            (data, failure) -> {
              if (failure == null) {
                trip.outcome().complete(data);
              } else {
                onFailure(trip, pause, cell.explain(failure));
              }
            });
  }

  /** Whether another try might go better. */
  static boolean mayPass(TactusException failure) {
    return failure.code() == 504 || (failure.code() == 503 && !failure.reason().equals("no_store"));
  }

  private void onFailure(Trip trip, Duration pause, TactusException failure) {
    if (mayPass(failure) && host.clock.nanos() < trip.deadline()) {
      if (pause.equals(FIRST_PAUSE)) {
        LOG.warn("Room {} will repeat its {}: {}", room, trip.what(), failure.getMessage());
      }
      Duration next = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
      cell.timers().after(pause, () -> attempt(trip, next));
      return;
    }
    if (failure.code() != 422) {
      LOG.warn("Room {}'s {} failed: {}", room, trip.what(), failure.getMessage());
    }
    trip.outcome().completeExceptionally(failure);
  }
}
