package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonPointer;
import java.util.List;

/** A value on its way to another service, safe from later changes by its sender. */
public sealed interface Payload {
  Payload NONE = new None();

  record None() implements Payload {}

  /** A deeply immutable value. {@code sender} can encode it, if the receiver needs a copy. */
  record Shared(Object value, Values sender) implements Payload {}

  /** Any other value, copied when sent. {@code bytesAt} lists the strings that are bytes. */
  record Copied(Json json, List<JsonPointer> bytesAt) implements Payload {
    public Copied(Json json) {
      this(json, List.of());
    }
  }
}
