package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;

/** Rejects numbers that overflow to infinity, such as 1e999, in a tree or an {@code Object}. */
sealed class FiniteParser extends JsonParserDelegate permits WholeTextParser {
  FiniteParser(JsonParser client) {
    super(client);
  }

  @Override
  public double getDoubleValue() throws IOException {
    double number = super.getDoubleValue();
    requireFinite(number);
    return number;
  }

  @Override
  public Number getNumberValue() throws IOException {
    Number number = super.getNumberValue();
    if (number instanceof Double rounded) {
      requireFinite(rounded);
    }
    return number;
  }

  private void requireFinite(double number) throws InputCoercionException {
    if (!Double.isFinite(number)) {
      throw new InputCoercionException(this, "not a finite number", currentToken(), double.class);
    }
  }
}
