package dev.tactus.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.core.value.Values;

/** The answer to a request: a reply or a failure. */
public final class Reply {
  private final JsonNode envelope;
  private final Values values;

  Reply(JsonNode envelope, Values values) {
    this.envelope = envelope;
    this.values = values;
  }

  /** 200, or the failure's code. */
  public int code() {
    return envelope.path("code").asInt();
  }

  /** A failure's stable word; empty for a success. */
  public String reason() {
    return envelope.path("reason").asText();
  }

  /** A failure's sentence; empty for a success. */
  public String message() {
    return envelope.path("msg").asText();
  }

  /**
   * The data, as any type with matching field names.
   *
   * @throws AssertionError if the request failed
   */
  public <T> T data(Class<T> type) {
    if (code() != 200) {
      throw new AssertionError("the request failed: " + envelope);
    }
    return values.dataType(type).read(values.pack(envelope.get("data")));
  }

  @Override
  public String toString() {
    return envelope.toString();
  }
}
