package dev.tactus.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The results as Markdown, aligned so that they also read well in a terminal. */
final class Table {
  private static final List<String> HEAD =
      List.of("Benchmark", "Figure", "Median", "Spread", "Target");

  private final List<List<String>> rows = new ArrayList<>(List.of(HEAD));
  private boolean meetsTargets = true;

  void add(String benchmark, List<Figure> figures) {
    for (Figure one : figures) {
      rows.add(List.of(benchmark, one.what(), one.median(), one.spread(), one.verdict()));
      meetsTargets &= one.meetsTarget();
    }
  }

  boolean meetsTargets() {
    return meetsTargets;
  }

  String render() {
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      lines.add(
          line(column -> row.get(column) + " ".repeat(width(column) - row.get(column).length())));
    }
    lines.add(1, line(column -> "-".repeat(width(column))));
    return String.join("", lines);
  }

  private static String line(IntFunction<String> cell) {
    return IntStream.range(0, HEAD.size())
        .mapToObj(cell)
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  private int width(int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
  }
}
