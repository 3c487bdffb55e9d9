package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;

/** Refuses a number such as 1e999 where no type says that it is one: in a tree or an Object. */
final class FiniteParser extends JsonParserDelegate {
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
