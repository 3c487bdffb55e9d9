package dev.tactus.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites the syntax of a room's script that no library function can make deterministic. Every
 * token stays on its line. {@code mending.lua} has the three helpers that the result uses.
 *
 * <table>
 *   <caption>The rewrites</caption>
 *   <tr><td>{@code #t}<td>{@code __length ^ t}, which binds as tightly and so needs no parser
 *   <tr><td>{@code a ^ b}<td>{@code __base(a) ^ b}
 *   <tr><td>{@code t[k] = v}<td>{@code t[__key[k]] = v}, also in a table's constructor
 *   <tr><td>{@code __mode}<td>{@code __mode_}, which the collector doesn't know
 * </table>
 */
final class ScriptMender {
  private static final String HEAD = "local __length, __base, __key = ...; return function(...) ";
  private static final String TAIL = "\nend";

  /** A string or comment that never ends takes the rest, so that any text takes linear time. */
  private static final Pattern TOKEN =
      Pattern.compile(
          """
            (?<blank> \\s++ | --\\[(?<bars>=*+)\\[ .*? (?:\\]\\k<bars>\\]|\\z) | --[^\\r\\n]*+ )
          | (?<string> \\[(?<level>=*+)\\[ .*? (?:\\]\\k<level>\\]|\\z)
              | "(?:[^"\\\\]++|\\\\.)*+"? | '(?:[^'\\\\]++|\\\\.)*+'? )
          | (?<number> 0[xX](?:[pP][+-]|[\\w.])*+ | \\.?\\d(?:[eE][+-]|[\\w.])*+ )
          | (?<word> \\w++ )
          | \\.\\.\\.? | :: | [=~<>]= | .
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  private static final Set<String> KEYWORDS =
      Set.of(
          ("and break do else elseif end false for function goto if in local nil not or repeat"
                  + " return then true until while")
              .split(" "));

  /** The types of token after which an expression can go on with a field, an index or a call. */
  private static final Set<String> PREFIXES = Set.of("name", "string", ")", "]", "}");

  private static final Set<String> SUFFIXES = Set.of(".", ":", "(", "[", "{", "string");

  /** A bracket that is open, and where the operand began that it is part of. */
  private record Bracket(int at, int operand) {}

  /** "name", "string", "number", or else the token itself. */
  private final List<String> types = new ArrayList<>();

  private final List<String> texts = new ArrayList<>();
  private final List<String> blanksBefore = new ArrayList<>();

  private ScriptMender(String source) {
    Matcher token = TOKEN.matcher(source);
    int end = 0;
    while (token.find()) {
      if (token.start("blank") < 0) {
        blanksBefore.add(source.substring(end, token.start()));
        texts.add(token.group());
        types.add(typeOf(token));
        end = token.end();
      }
    }
  }

  /** A chunk that takes the helpers, and returns the script as a function. */
  static byte[] mend(byte[] source) {
    ScriptMender mender = new ScriptMender(new String(source, ISO_8859_1));
    mender.rewrite();
    StringBuilder mended = new StringBuilder(HEAD);
    for (int i = 0; i < mender.texts.size(); i++) {
      mended.append(mender.blanksBefore.get(i)).append(mender.texts.get(i));
    }
    return mended.append(TAIL).toString().getBytes(ISO_8859_1);
  }

  private static String typeOf(Matcher token) {
    if (token.start("string") >= 0) {
      return "string";
    } else if (token.start("number") >= 0) {
      return "number";
    }
    return token.start("word") < 0 || KEYWORDS.contains(token.group()) ? token.group() : "name";
  }

  private void rewrite() {
    Deque<Bracket> open = new ArrayDeque<>();
    int operand = 0;
    for (int at = 0; at < types.size(); at++) {
      int previous = operand;
      operand = continuesOperand(at) ? operand : at;
      switch (type(at)) {
        case "(", "[", "{" -> open.push(new Bracket(at, operand));
        case ")", "]", "}" -> {
          Bracket bracket = open.isEmpty() ? new Bracket(at, at) : open.pop();
          operand = bracket.operand();
          if (mayAssignToObjectKey(bracket.at(), at)) {
            surround(bracket.at() + 1, at, " __key[ ", "]");
          }
        }
        case "^" -> {
          if (!isSquare(at)) {
            surround(previous, at, " __base(", ")");
          }
        }
        case "#" -> texts.set(at, " __length^");
        case "name" -> texts.set(at, texts.get(at).equals("__mode") ? "__mode_" : texts.get(at));
        default -> {}
      }
    }
  }

  private boolean continuesOperand(int at) {
    return type(at - 1).equals(".")
        || type(at - 1).equals(":")
        || (PREFIXES.contains(type(at - 1)) && SUFFIXES.contains(type(at)));
  }

  /** The commonest keys that are never objects keep their speed: literals, and {@code #t + 1}. */
  private boolean mayAssignToObjectKey(int opening, int closing) {
    boolean endsInNumber = type(closing - 1).equals("number");
    boolean isLiteral =
        closing == opening + 2
            && (endsInNumber
                || (type(opening + 1).equals("string")
                    && !texts.get(opening + 1).contains("__mode")));
    boolean isAppend = type(opening + 1).equals("#") && type(closing - 2).equals("+");
    return type(opening).equals("[")
        && (type(closing + 1).equals("=") || type(closing + 1).equals(","))
        && !isLiteral
        && !(isAppend && endsInNumber);
  }

  /** Lua squares by multiplying, which is exact. */
  private boolean isSquare(int caret) {
    return type(caret + 1).equals("number")
        && texts.get(caret + 1).equals("2")
        && !type(caret + 2).equals("^");
  }

  /** Puts text around the tokens from {@code first} up to, but not including, {@code end}. */
  private void surround(int first, int end, String before, String after) {
    texts.set(first, before + texts.get(first));
    texts.set(end, after + texts.get(end));
  }

  private String type(int at) {
    return at >= 0 && at < types.size() ? types.get(at) : "";
  }
}
