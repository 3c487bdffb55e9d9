package dev.tactus.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DataTest {
  record Cell(int x, int y) {}

  sealed interface Piece {}

  record King(int moves) implements Piece {}

  record Rook(int moves) implements Piece {}

  enum Marker implements Piece {
    FLAG
  }

  record Board(Map<Cell, Piece> pieces, List<Piece> taken, long seed, double odds) {}

  private static final String BOARD =
      """
      {"pieces":{"{\\"x\\":1,\\"y\\":2}":{"@type":"Rook","moves":3}},\
      "taken":[{"@type":"King","moves":0},"FLAG"],"seed":9007199254740993,"odds":"Infinity"}""";

  @Test
  void valuesAreMappedAsOnTheServer() {
    Board board =
        new Board(
            Map.of(new Cell(1, 2), new Rook(3)),
            List.of(new King(0), Marker.FLAG),
            9007199254740993L,
            Double.POSITIVE_INFINITY);

    assertThat(Data.of(board)).hasToString(BOARD);
    assertThat(Data.json(BOARD.getBytes(UTF_8)).as(Board.class)).isEqualTo(board);
  }

  @Test
  void aVeryLongKeyIsRead() {
    Map<String, Integer> scores = Map.of("n".repeat(100_000), 1);

    assertThat(Data.of(scores).as(Object.class)).isEqualTo(scores);
  }
}
