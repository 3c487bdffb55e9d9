package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonMappingException;

/** Data that doesn't fit, for a reason that quotes none of it, so that its sender may be told. */
final class Misfit extends JsonMappingException {
  private static final long serialVersionUID = 1;

  /** The reason continues a sentence that begins with the field's name. */
  Misfit(JsonParser json, String reason) {
    super(json, reason);
  }
}
