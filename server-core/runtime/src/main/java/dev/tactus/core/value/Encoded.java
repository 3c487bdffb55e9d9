package dev.tactus.core.value;

import dev.tactus.spi.wire.Data;

/** An encoded value: either JSON, or a protobuf message whose JSON is made on demand. */
public sealed interface Encoded extends Data permits Json, Proto, PreEncoded {
  /** The bytes that identify the value, whichever codecs its readers use. */
  byte[] canonical();
}
