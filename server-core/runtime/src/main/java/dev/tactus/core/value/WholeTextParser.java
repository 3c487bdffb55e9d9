package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Also refuses a client's text that has half of a surrogate pair, which UTF-8 and Lua can't hold.
 */
final class WholeTextParser extends FiniteParser {
  /** The parser is at the data's first token. */
  WholeTextParser(JsonParser client) throws IOException {
    super(client);
    check(client.currentToken());
  }

  @Override
  public @Nullable JsonToken nextToken() throws IOException {
    return check(super.nextToken());
  }

  private @Nullable JsonToken check(@Nullable JsonToken token) throws IOException {
    if (token == JsonToken.VALUE_STRING && !Unicode.isWhole(getText())) {
      throw new Misfit(this, "has text with half of a surrogate pair");
    }
    return token;
  }
}
