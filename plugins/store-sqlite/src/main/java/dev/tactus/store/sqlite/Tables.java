package dev.tactus.store.sqlite;

import dev.tactus.api.Player;
import dev.tactus.spi.store.StoreBackend;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** All that the file holds, and the work that spans it. */
record Tables(Entries entries, Receipts receipts, Scores scores, Transfer transfer) {
  Map<String, StoreBackend.PlayerData> export(Player player) throws SQLException {
    Map<String, StoreBackend.PlayerData> data = new TreeMap<>();
    Function<String, StoreBackend.PlayerData> empty =
        namespace -> new StoreBackend.PlayerData(new TreeMap<>(), new TreeMap<>());
    for (Entries.Owned value : entries.of(player)) {
      data.computeIfAbsent(value.namespace(), empty).keys().put(value.key(), value.json());
    }
    for (Scores.Owned score : scores.of(player)) {
      data.computeIfAbsent(score.namespace(), empty).scores().put(score.name(), score.score());
    }
    return data;
  }

  void erase(Player player) throws SQLException {
    entries.erase(player);
    receipts.erase(player);
    scores.erase(player);
  }

  /** Deletes up to {@code limit} expired rows of each kind, and says whether more may be left. */
  boolean sweep(int limit) throws SQLException {
    return Math.max(entries.sweep(limit), receipts.sweep(limit)) == limit;
  }
}
