package dev.tactus.core.store;

import com.fasterxml.jackson.core.JsonPointer;
import dev.tactus.api.TactusException;
import dev.tactus.core.service.Answer;
import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Payload;
import dev.tactus.core.value.PreEncoded;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the store keeps of a keyed message that has changed something.
 *
 * @param node the id of the node that is running it
 * @param runsUntil until when other nodes wait for that run, in milliseconds since 1970
 * @param seed of the handler's chance, until it has an answer; 0 if it has drawn nothing
 * @param steps the writes that its runs have begun, until it has an answer
 */
record RequestRecord(
    String digest,
    int node,
    long runsUntil,
    long seed,
    List<Step> steps,
    @Nullable KeptAnswer answer) {

  /**
   * One write.
   *
   * @param receipt its idempotency key
   * @param reads what the handler had read of the keys that it changes. No value is revision 0.
   */
  record Step(GroupId group, String receipt, List<Change.Kind> kinds, List<Entry> reads) {}

  /** An {@link Answer} as plain data. Only a reply to a service has {@code bytesAt}. */
  @SuppressWarnings("ArrayRecordComponent") // An answer is made once, so identity is equality.
  record KeptAnswer(
      int code,
      String reason,
      String message,
      byte @Nullable [] json,
      byte @Nullable [] protobuf,
      @Nullable List<String> bytesAt) {
    private static final int MOST_BYTES = 512 << 10;
    private static final int MESSAGE_LENGTH = 4096;

    static KeptAnswer of(Answer answer) {
      if (answer.failure() != null) {
        return of(answer.failure());
      }
      Object reply =
          answer.reply() instanceof Payload.Shared shared
              ? shared.sender().copy(shared.value())
              : answer.reply();
      if (reply instanceof Payload.Copied copied) {
        return of(copied.json(), copied.bytesAt().stream().map(JsonPointer::toString).toList());
      }
      return reply instanceof Encoded encoded
          ? of(encoded, null)
          : new KeptAnswer(200, "", "", null, null, null);
    }

    private static KeptAnswer of(Encoded reply, @Nullable List<String> bytesAt) {
      byte[] json = reply.json();
      byte[] protobuf = reply.protobuf();
      return json.length + (protobuf == null ? 0 : protobuf.length) <= MOST_BYTES
          ? new KeptAnswer(200, "", "", json, protobuf, bytesAt)
          : of(
              new TactusException(
                  409,
                  "answer_too_large",
                  "The request was carried out, but its answer was too large to keep."));
    }

    private static KeptAnswer of(TactusException failure) {
      String message = failure.getMessage();
      message = message.substring(0, Math.min(message.length(), MESSAGE_LENGTH));
      return new KeptAnswer(failure.code(), failure.reason(), message, null, null, null);
    }

    int size() {
      return (json == null ? 0 : json.length) + (protobuf == null ? 0 : protobuf.length);
    }

    Answer toAnswer() {
      if (json == null) {
        return new Answer(null, code == 200 ? null : new TactusException(code, reason, message));
      }
      return new Answer(
          bytesAt == null
              ? new PreEncoded(json, protobuf)
              : new Payload.Copied(
                  new Json(json), bytesAt.stream().map(JsonPointer::compile).toList()),
          null);
    }
  }
}
