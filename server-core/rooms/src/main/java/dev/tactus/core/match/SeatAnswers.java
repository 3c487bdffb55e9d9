package dev.tactus.core.match;

import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.session.DataDigest;
import dev.tactus.core.store.RequestLog;
import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.PreEncoded;
import dev.tactus.core.value.RawData;
import dev.tactus.core.value.RecordFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What one player's last keyed messages were answered, for their repeats. */
final class SeatAnswers {
  private static final int REMEMBERED_KEYS = 64;

  private record Kept(String digest, Output.Answer answer) {}

  private final Map<String, Kept> byKey = new LinkedHashMap<>(0);

  SeatAnswers() {}

  SeatAnswers(Snapshot.Seat saved) {
    for (Snapshot.Answer answer : saved.getAnswersList()) {
      byte[] protobuf = answer.hasProtobuf() ? answer.getProtobuf().toByteArray() : null;
      Encoded reply =
          answer.hasJson() ? new PreEncoded(answer.getJson().toByteArray(), protobuf) : null;
      TactusException failure = answer.hasFailure() ? Inputs.exception(answer.getFailure()) : null;
      byKey.put(
          answer.getKey(), new Kept(answer.getDigest(), new Output.Answer(0, reply, failure)));
    }
  }

  /**
   * Gives the first answer under the message's key, or else the handler's. Format 1 knows no
   * digest, and takes a 503 or a 504 for an answer.
   */
  Output.Answer answer(Input.Say say, RecordFormat format, Supplier<Output.Answer> handler) {
    if (say.getKey().isEmpty()) {
      return handler.get();
    }
    boolean isV1 = format == RecordFormat.V1;
    String digest = isV1 ? "" : DataDigest.of(new RawData(say.getData(), say.getIsProtobuf()));
    Kept first = byKey.get(say.getKey());
    if (first != null) {
      if (!first.digest().equals(digest)) {
        throw RequestLog.keyReused();
      }
      return first.answer();
    }
    Output.Answer answer = handler.get();
    TactusException failure = answer.failure();
    if (isV1 || failure == null || (failure.code() != 503 && failure.code() != 504)) {
      byKey.put(say.getKey(), new Kept(digest, answer));
      if (byKey.size() > REMEMBERED_KEYS) {
        byKey.remove(byKey.keySet().iterator().next());
      }
    }
    return answer;
  }

  int size() {
    return byKey.size();
  }

  void save(Snapshot.Seat.Builder seat) {
    byKey.forEach(
        (key, kept) ->
            save(kept.answer(), seat.addAnswersBuilder().setKey(key).setDigest(kept.digest())));
  }

  private static void save(Output.Answer answer, Snapshot.Answer.Builder saved) {
    Encoded reply = answer.data();
    if (reply != null) {
      saved.setJson(ByteString.copyFrom(reply.json()));
      Optional.ofNullable(reply.protobuf()).map(ByteString::copyFrom).ifPresent(saved::setProtobuf);
    }
    Optional.ofNullable(answer.failure()).map(Inputs::failure).ifPresent(saved::setFailure);
  }
}
