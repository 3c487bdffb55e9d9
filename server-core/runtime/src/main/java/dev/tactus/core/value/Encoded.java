package dev.tactus.core.value;

import dev.tactus.spi.wire.Data;

/**
 * A value that has been encoded: as JSON, or a generated message, which JSON is made of on demand.
 */
public sealed interface Encoded extends Data permits Json, Proto, PreEncoded {
  /** The bytes that stand for the value, whichever codecs its readers use. */
  byte[] canonical();
}
