package dev.tactus.spi.wire;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.ObjectCodec;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import com.fasterxml.jackson.core.util.BufferRecycler;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Jackson's parser of bytes, which can be opened again. Closed, it holds no plugin's objects. */
final class ReusableParser extends UTF8StreamJsonParser {
  private static final int FEATURES =
      Feature.collectDefaults() | Feature.USE_FAST_DOUBLE_PARSER.getMask();

  // A parser's buffers and its cache of names only grow, so it is dropped past either of these.
  private static final int MAX_REUSED_BYTES = 16 << 10;
  private static final int MAX_CACHED_NAMES = 512;

  private final Deque<ReusableParser> spares;

  ReusableParser(JsonFactory settings, Deque<ReusableParser> spares) {
    super(
        new IOContext(
            settings.streamReadConstraints(),
            StreamWriteConstraints.defaults(),
            ErrorReportConfiguration.defaults(),
            new BufferRecycler(),
            ContentReference.redacted(),
            /* managedResource= */ false),
        FEATURES,
        /* in= */ null,
        /* codec= */ null,
        ByteQuadsCanonicalizer.createRoot().makeChild(settings.getFactoryFeatures()),
        NO_BYTES,
        /* start= */ 0,
        /* end= */ 0,
        /* bytesPreProcessed= */ 0,
        /* bufferRecyclable= */ false);
    this.spares = spares;
  }

  void open(byte[] json, @Nullable ObjectCodec codec) {
    _inputBuffer = json;
    _inputPtr = 0;
    _inputEnd = json.length;
    _currInputRow = 1;
    _currInputRowStart = 0;
    _tokenIncomplete = false;
    _closed = false;
    setCodec(codec);
  }

  /** See {@link JsonParsers#slice}. */
  @Nullable ByteString slice() throws IOException {
    int start = (int) currentTokenLocation().getByteOffset();
    if (!isPlainFrom(start)) {
      return null;
    }
    skipChildren();
    finishToken();
    // A view would keep the whole frame in memory, which may be far longer than its data.
    return ByteString.copyFrom(_inputBuffer, start, _inputPtr - start);
  }

  /** Whether the rest is one line of valid UTF-8 with no escape, and so has no lone surrogate. */
  private boolean isPlainFrom(int start) {
    boolean isAscii = true;
    for (int i = start; i < _inputEnd; i++) {
      byte one = _inputBuffer[i];
      if (one < 0) {
        isAscii = false;
      } else if (one < ' ' || one == '\\') {
        return false;
      }
    }
    return isAscii || UnsafeByteOperations.unsafeWrap(_inputBuffer).isValidUtf8();
  }

  /** Jackson calls this too, at the end of the input. */
  @Override
  public void close() {
    if (_closed) {
      return;
    }
    while (!_parsingContext.inRoot()) {
      _parsingContext = _parsingContext.clearAndGetParent();
    }
    if (_inputEnd <= MAX_REUSED_BYTES && _symbols.size() <= MAX_CACHED_NAMES) {
      spares.push(this);
    }
    _closed = true;
    _inputBuffer = NO_BYTES;
    _inputEnd = 0;
    _currToken = null;
    setCodec(null);
    assignCurrentValue(null);
  }
}
