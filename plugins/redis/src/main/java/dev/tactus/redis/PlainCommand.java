package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.api.TactusException;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Checks a game's command, and finds the key that it is routed by. */
final class PlainCommand {
  private static final Set<String> BLOCKING =
      Set.of(
          "BLPOP",
          "BRPOP",
          "BRPOPLPUSH",
          "BLMOVE",
          "BLMPOP",
          "BZPOPMIN",
          "BZPOPMAX",
          "BZMPOP",
          "WAIT",
          "WAITAOF");
  private static final Set<String> STATEFUL =
      Set.of(
          "MULTI",
          "EXEC",
          "DISCARD",
          "WATCH",
          "UNWATCH",
          "SELECT",
          "AUTH",
          "HELLO",
          "RESET",
          "QUIT",
          "CLIENT",
          "MONITOR",
          "SYNC",
          "PSYNC",
          "REPLCONF",
          "ASKING",
          "READONLY",
          "READWRITE",
          "SUBSCRIBE",
          "PSUBSCRIBE",
          "SSUBSCRIBE",
          "UNSUBSCRIBE",
          "PUNSUBSCRIBE",
          "SUNSUBSCRIBE");

  private PlainCommand() {}

  static Request of(List<byte[]> words) {
    if (words.isEmpty()) {
      throw refusal("A command needs a name.");
    }
    String name = keyword(words.get(0));
    if (BLOCKING.contains(name)) {
      throw blocks(name);
    }
    if (STATEFUL.contains(name)) {
      throw refusal(
          name
              + " would change a connection that all games share. Use EVAL for a transaction, and subscribe for a channel.");
    }
    int key =
        switch (name) {
          case "EVAL", "EVALSHA", "EVAL_RO", "EVALSHA_RO", "FCALL", "FCALL_RO" -> 3;
          case "BITOP",
              "LMPOP",
              "MEMORY",
              "OBJECT",
              "SINTERCARD",
              "XGROUP",
              "XINFO",
              "ZDIFF",
              "ZINTER",
              "ZINTERCARD",
              "ZMPOP",
              "ZUNION" ->
              2;
          case "XREAD", "XREADGROUP" -> firstStream(words);
          default -> 1;
        };
    return Request.plain(words.get(key < words.size() ? key : 0), words);
  }

  private static int firstStream(List<byte[]> words) {
    int at = 1;
    while (at < words.size()) {
      switch (keyword(words.get(at))) {
        case "BLOCK" -> throw blocks("BLOCK");
        case "STREAMS" -> {
          return at + 1;
        }
        case "GROUP" -> at += 3;
        default -> at++;
      }
    }
    return 0;
  }

  private static String keyword(byte[] word) {
    return new String(word, UTF_8).toUpperCase(Locale.ROOT);
  }

  private static TactusException blocks(String word) {
    return refusal(
        word + " blocks, and would hold up every other command. Poll with a timer, or subscribe.");
  }

  static TactusException refusal(String message) {
    return new TactusException(400, "redis_refused", message);
  }
}
