package dev.tactus.lua.vm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import java.util.concurrent.CompletionException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** An error that a script has raised. Its stack trace is the Lua one. */
public final class ScriptError extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final Pattern FRAME = Pattern.compile("(?m)^\\t([^?].*?):(?:(\\d+):)? in (.*)$");

  /** An error crosses Lua as text alone. These are the words of all that refuse a value. */
  private static final Pattern BAD_VALUE =
      Pattern.compile(
          "has a cycle|isn't UTF-8|isn't finite|a table's keys must|both as a number|not plain data");

  public ScriptError(String message, String traceback) {
    super(message);
    setStackTrace(
        FRAME
            .matcher(traceback)
            .results()
            .map(ScriptError::frameOf)
            .toArray(StackTraceElement[]::new));
  }

  /** Whether the script has tried to send or store a value that JSON can't hold. */
  public boolean isBadValue() {
    return BAD_VALUE.matcher(String.valueOf(getMessage())).find();
  }

  private static StackTraceElement frameOf(MatchResult frame) {
    int line = frame.group(2) == null ? -1 : Integer.parseInt(frame.group(2));
    return new StackTraceElement("lua", frame.group(3), frame.group(1), line);
  }

  /** What Lua has packed of a failure: a code, or nil; a reason; a message; and a traceback. */
  static RuntimeException unpack(ByteString packed) {
    ArrayNode parts = JsonNodeFactory.instance.arrayNode().addAll(Packed.read(packed));
    int code = parts.path(0).asInt();
    return code >= 400 && code <= 599
        ? new TactusException(code, textOf(parts.path(1)), textOf(parts.path(2)))
        : new ScriptError(textOf(parts.path(2)), textOf(parts.path(3)));
  }

  /** A script may be in any encoding, and Lua cuts long names in the middle of a character. */
  private static String textOf(JsonNode string) {
    return string instanceof BinaryNode binary
        ? new String(binary.binaryValue(), UTF_8)
        : string.asText("");
  }

  /** The reverse of {@link #unpack}. */
  public static ByteString pack(Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    return cause instanceof TactusException refusal
        ? Packed.of((long) refusal.code(), refusal.reason(), refusal.getMessage())
        : Packed.of(null, null, requireNonNullElse(cause.getMessage(), cause.toString()));
  }
}
