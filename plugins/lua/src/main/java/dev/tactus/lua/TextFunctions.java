package dev.tactus.lua;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.lua.vm.Functions;
import java.io.IOException;
import java.util.Base64;

/** The module {@code text}: JSON and base64. */
final class TextFunctions {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private TextFunctions() {}

  static void define(Functions.Module module) {
    module.gives("to_json", arguments -> String.valueOf(arguments.data(1)));
    module.gives("from_json", arguments -> parse(arguments.get(1, byte[].class)));
    module.gives(
        "to_base64",
        arguments -> Base64.getEncoder().encodeToString(arguments.get(1, byte[].class)));
    module.gives("from_base64", arguments -> Base64.getDecoder().decode(arguments.text(1)));
  }

  static JsonNode parse(byte[] json) {
    try {
      return JSON.readValue(json, JsonNode.class);
    } catch (IOException broken) {
      throw new IllegalArgumentException(
          "this isn't JSON: "
              + (broken instanceof JsonProcessingException syntax
                  ? syntax.getOriginalMessage()
                  : broken),
          broken);
    }
  }
}
