package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import java.util.Map;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/** What the command INFO says. It has no fields if Redis forbids the command. */
record RedisInfo(Map<String, String> fields) {
  /** Blocks. */
  static RedisInfo ask(Connection connection, String section) {
    try {
      Object text =
          connection.executeCommand(new CommandArguments(Protocol.Command.INFO).add(section));
      return new RedisInfo(
          new String((byte[]) text, UTF_8)
              .lines()
              .map(line -> line.split(":", 2))
              .filter(pair -> pair.length == 2)
              .collect(toMap(pair -> pair[0], pair -> pair[1], (first, second) -> first)));
    } catch (JedisDataException refusal) {
      if (Failures.isForbidden(refusal)) {
        return new RedisInfo(Map.of());
      }
      throw refusal;
    }
  }

  /** Gives an empty string for a field that Redis doesn't tell. */
  String get(String field) {
    return fields.getOrDefault(field, "");
  }
}
