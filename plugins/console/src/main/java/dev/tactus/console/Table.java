package dev.tactus.console;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Prints rows of JSON as columns of text. */
final class Table {
  private static final int WIDEST = 100;

  private Table() {}

  /** With no columns named, it shows every field of the first row. */
  static void print(JsonNode rows, List<String> named, PrintStream out) {
    List<String> columns = new ArrayList<>(named);
    if (columns.isEmpty()) {
      rows.path(0).fieldNames().forEachRemaining(columns::add);
    }
    List<List<String>> lines = new ArrayList<>();
    lines.add(columns.stream().map(Table::heading).toList());
    for (JsonNode row : rows) {
      lines.add(columns.stream().map(column -> Printable.of(text(row.path(column)))).toList());
    }
    int[] widths = new int[columns.size()];
    for (List<String> line : lines) {
      Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(WIDEST, line.get(i).length())));
    }
    for (List<String> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        text.append(line.get(i))
            .append(" ".repeat(2 + Math.max(0, widths[i] - line.get(i).length())));
      }
      out.println(text.toString().stripTrailing());
    }
  }

  private static String heading(String field) {
    return Printable.of(field.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toUpperCase(Locale.ROOT));
  }

  private static String text(JsonNode value) {
    if (value.isArray()) {
      StringJoiner items = new StringJoiner(", ").setEmptyValue("-");
      value.forEach(item -> items.add(text(item)));
      return items.toString();
    } else if (value.isObject()) {
      return value.toString();
    } else if (value.isFloatingPointNumber()) {
      return String.format(Locale.ROOT, "%.2f", value.doubleValue());
    } else if (value.isBoolean()) {
      return value.booleanValue() ? "yes" : "no";
    }
    return value.isNull() || value.asText().isEmpty() ? "-" : value.asText();
  }
}
