package dev.tactus.simulation.backend;

import dev.tactus.api.Player;
import dev.tactus.api.store.Leaderboard.Standing;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One group of the store. What has expired stays in it, and is passed over. */
final class GroupData {
  /** The order of UTF-8 bytes, which is that of code points. */
  static final Comparator<String> BY_UTF8 = GroupData::compareCodePoints;

  final NavigableMap<String, Row.Value> values = new TreeMap<>(BY_UTF8);
  final Map<String, Row.Receipt> receipts = new LinkedHashMap<>();
  final Map<String, Row.ScoreReceipt> scoreReceipts = new LinkedHashMap<>();

  /** By player id. */
  final Map<String, Long> scores = new LinkedHashMap<>();

  private static int compareCodePoints(String one, String other) {
    int shared = Math.min(one.length(), other.length());
    for (int i = 0; i < shared; i++) {
      if (one.charAt(i) != other.charAt(i)) {
        return Integer.compare(one.codePointAt(i), other.codePointAt(i));
      }
    }
    return Integer.compare(one.length(), other.length());
  }

  Optional<Row.Value> value(String key, long now) {
    return Optional.ofNullable(values.get(key)).filter(value -> value.expires() > now);
  }

  Stream<Row.Value> liveValues(long now) {
    return values.values().stream().filter(value -> value.expires() > now);
  }

  List<String> keys(String after, int limit, long now) {
    return values.tailMap(after, false).values().stream()
        .filter(value -> value.expires() > now)
        .limit(limit)
        .map(value -> value.entry().key())
        .toList();
  }

  List<Standing> standings() {
    List<Map.Entry<String, Long>> sorted = new ArrayList<>(scores.entrySet());
    sorted.sort(
        Map.Entry.<String, Long>comparingByValue()
            .reversed()
            .thenComparing(Map.Entry.comparingByKey(BY_UTF8)));
    List<Standing> standings = new ArrayList<>();
    for (Map.Entry<String, Long> score : sorted) {
      standings.add(
          new Standing(standings.size() + 1L, new Player(score.getKey()), score.getValue()));
    }
    return standings;
  }

  void dump(GroupId id, long now, List<Row> rows) {
    liveValues(now).forEach(rows::add);
    receipts.values().stream().filter(receipt -> receipt.expires() > now).forEach(rows::add);
    scoreReceipts.values().stream().filter(receipt -> receipt.expires() > now).forEach(rows::add);
    scores.forEach((player, score) -> rows.add(new Row.Score(id, player, score)));
  }
}
