package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.UnifiedJedis;

/** One call of a script whose reply is a list. One thread builds it, and then any may run it. */
final class ScriptCall {
  private final Script script;
  private final List<byte[]> keys = new ArrayList<>();
  private final List<byte[]> arguments = new ArrayList<>();

  ScriptCall(Script script, String... keys) {
    this.script = script;
    for (String key : keys) {
      this.keys.add(key.getBytes(UTF_8));
    }
  }

  /** Adds arguments, as text. */
  ScriptCall with(Object... values) {
    for (Object value : values) {
      arguments.add(value.toString().getBytes(UTF_8));
    }
    return this;
  }

  ScriptCall withFrames(List<Frame> frames) {
    for (Frame frame : frames) {
      with(Integer.toUnsignedString(frame.cmd()), Integer.toUnsignedString(frame.seconds()));
      arguments.add(frame.data().toByteArray());
    }
    return this;
  }

  /**
   * Never blocks. The script must be safe to repeat. The stage fails with an {@link IOException},
   * in which case the script may still have run.
   */
  CompletableFuture<Reply> submit(Pipeline pipeline) {
    Request request = request();
    pipeline.submit(List.of(request));
    return request.reply(RequestFailure::toIoException).thenApply(Reply::of);
  }

  /** The script must be safe to repeat. */
  Request request() {
    return Request.script(script, Request.Repeat.IDEMPOTENT, keys, arguments);
  }

  /** Blocks. It follows a slot that has moved, and loads the script if Redis lacks it. */
  Reply run(UnifiedJedis client) throws IOException {
    return Failures.checked(() -> Reply.of(script.run(client, keys, arguments)));
  }

  /** A list of strings, or of such lists. */
  record Reply(List<?> items) {
    static Reply of(@Nullable Object list) {
      return new Reply((List<?>) requireNonNull(list));
    }

    int size() {
      return items.size();
    }

    byte[] bytes(int index) {
      return (byte[]) items.get(index);
    }

    String text(int index) {
      return new String(bytes(index), UTF_8);
    }

    long number(int index) {
      return Long.parseUnsignedLong(text(index));
    }

    Reply list(int index) {
      return of(items.get(index));
    }

    List<String> texts() {
      return IntStream.range(0, size()).mapToObj(this::text).toList();
    }

    /** Reads a list in which each name is followed by its number. */
    Map<String, Long> numbersByName() {
      Map<String, Long> numbers = new LinkedHashMap<>();
      for (int i = 0; i < size(); i += 2) {
        numbers.put(text(i), number(i + 1));
      }
      return numbers;
    }
  }
}
