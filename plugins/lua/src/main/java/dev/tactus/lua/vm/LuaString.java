package dev.tactus.lua.vm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.Base64Variant;
import com.fasterxml.jackson.databind.node.TextNode;

/** A Lua string that is valid UTF-8. A {@code byte[]} takes its own bytes, with no base64. */
final class LuaString extends TextNode {
  private static final long serialVersionUID = 1;

  LuaString(String text) {
    super(text);
  }

  @Override
  public byte[] getBinaryValue(Base64Variant unused) {
    return textValue().getBytes(UTF_8);
  }
}
