package dev.tactus.spi.wire;

/** An outgoing value, encoded once however many clients get it. Only Tactus implements it. */
public interface Data {
  /** The value as UTF-8 JSON. The array is shared: don't change it. */
  byte[] json();
}
