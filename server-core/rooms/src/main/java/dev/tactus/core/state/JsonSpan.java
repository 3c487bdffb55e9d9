package dev.tactus.core.state;

import java.util.ArrayList;
import java.util.List;

/**
 * A value inside valid JSON text. Most of a room's state doesn't change between ticks, and
 * comparing text finds that without parsing.
 */
record JsonSpan(String json, int from, int to) {
  static JsonSpan of(String json) {
    String whole = json.strip();
    return new JsonSpan(whole, 0, whole.length());
  }

  boolean isObject() {
    return json.charAt(from) == '{';
  }

  boolean isArray() {
    return json.charAt(from) == '[';
  }

  boolean isSameAs(JsonSpan other) {
    return to - from == other.to - other.from
        && json.regionMatches(from, other.json, other.from, to - from);
  }

  String text() {
    return json.substring(from, to);
  }

  /** An array's elements, or an object's names and values in turn. */
  List<JsonSpan> parts() {
    List<JsonSpan> parts = new ArrayList<>();
    for (int at = from + 1; at < to - 1; ) {
      if (separates(json.charAt(at))) {
        at++;
      } else {
        int end = endOfValue(at);
        parts.add(new JsonSpan(json, at, end));
        at = end;
      }
    }
    return parts;
  }

  private static boolean separates(char next) {
    return next == ',' || next == ':' || next <= ' ';
  }

  private int endOfValue(int start) {
    int at = start;
    for (int depth = 0; at < to - 1; at++) {
      char next = json.charAt(at);
      if (next == '"') {
        at = closingQuote(at + 1);
      } else if (next == '{' || next == '[') {
        depth++;
      } else if (next == '}' || next == ']') {
        depth--;
      } else if (depth == 0 && separates(next)) {
        break;
      }
    }
    return at;
  }

  private int closingQuote(int start) {
    int at = start;
    for (char next = json.charAt(at); next != '"'; next = json.charAt(at)) {
      at += next == '\\' ? 2 : 1;
    }
    return at;
  }
}
