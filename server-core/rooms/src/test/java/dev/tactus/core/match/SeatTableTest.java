package dev.tactus.core.match;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.value.RecordFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SeatTableTest {
  @Test
  void remembersOnlyTheLatestPlayers() {
    SeatTable table =
        new SeatTable(
            RoomType.of("world", room -> new Room() {}).definition(), RecordFormat.CURRENT, 0);
    List<Player> visitors =
        IntStream.rangeClosed(0, 10_000).mapToObj(number -> new Player("p" + number)).toList();

    visitors.forEach(table::welcome);

    assertThat(List.copyOf(table.everyone)).isEqualTo(visitors.subList(1, visitors.size()));
  }
}
