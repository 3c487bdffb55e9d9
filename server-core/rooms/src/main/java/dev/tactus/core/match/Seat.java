package dev.tactus.core.match;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.PreEncoded;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** One player's place in a match. */
final class Seat {
  private static final int REMEMBERED_KEYS = 64;

  final Player player;
  final ByteString data;
  final Map<String, Output.Answer> answers = new LinkedHashMap<>(0);
  long keptUntil = TimerQueue.NEVER;
  int roundTripMillis;

  Seat(Player player, ByteString data) {
    this.player = player;
    this.data = data;
  }

  Seat(Snapshot.Seat saved) {
    this(new Player(saved.getPlayer()), saved.getData());
    keptUntil = saved.getKeptUntil();
    roundTripMillis = saved.getRoundTripMillis();
    for (Snapshot.Answer answer : saved.getAnswersList()) {
      byte[] protobuf = answer.hasProtobuf() ? answer.getProtobuf().toByteArray() : null;
      answers.put(
          answer.getKey(),
          new Output.Answer(
              0,
              answer.hasJson() ? new PreEncoded(answer.getJson().toByteArray(), protobuf) : null,
              answer.hasFailure() ? Inputs.exception(answer.getFailure()) : null));
    }
  }

  boolean isConnected() {
    return keptUntil == TimerQueue.NEVER;
  }

  void remember(String key, Output.Answer answer) {
    answers.put(key, answer);
    if (answers.size() > REMEMBERED_KEYS) {
      answers.remove(answers.keySet().iterator().next());
    }
  }

  void save(Snapshot.Seat.Builder saved) {
    saved
        .setPlayer(player.id())
        .setData(data)
        .setKeptUntil(keptUntil)
        .setRoundTripMillis(roundTripMillis);
    answers.forEach((key, answer) -> save(answer, saved.addAnswersBuilder().setKey(key)));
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
