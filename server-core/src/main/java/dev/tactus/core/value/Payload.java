package dev.tactus.core.value;

/** A value on its way to another service, safe from later changes by its sender. */
public sealed interface Payload {
  Payload NONE = new None();

  record None() implements Payload {}

  /** A deeply immutable value, with the generation that can encode it if the receiver needs it. */
  record Shared(Object value, Values sender) implements Payload {}

  /** Any other value, copied as it was sent. */
  record Copied(Json json) implements Payload {}
}
