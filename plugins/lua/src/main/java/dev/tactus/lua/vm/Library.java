package dev.tactus.lua.vm;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import party.iroiro.luajava.lua54.Lua54;

/** The Lua files in the plugin's jar, each compiled once for all VMs. Safe on any thread. */
public final class Library {
  private static final Pattern PATH = Pattern.compile("\\w+(/\\w+)+");

  /** Strips debug names and line numbers, which would take a third of an idle VM's memory. */
  private static final String STRIP = "return string.dump(..., true)";

  private final Map<String, ByteString> compiled = new ConcurrentHashMap<>();

  /**
   * The bytecode of a file such as {@code lib/skynet}, packed as a string, or null if there is
   * none.
   */
  @Nullable ByteString find(String path) {
    return compiled.computeIfAbsent(path, Library::compile);
  }

  private static @Nullable ByteString compile(String path) {
    if (!PATH.matcher(path).matches()) {
      return null;
    }
    try (InputStream file = Library.class.getResourceAsStream("/lua/" + path + ".lua")) {
      if (file == null) {
        return null;
      }
      byte[] source = file.readAllBytes();
      try (Lua54 lua = new Lua54()) {
        lua.openLibraries();
        lua.load(STRIP);
        lua.load(ByteBuffer.allocateDirect(source.length).put(source).flip(), "=" + path);
        lua.pCall(1, 1);
        return Packed.of(ByteString.copyFrom(requireNonNull(lua.toDirectBuffer(-1))).toByteArray());
      }
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** Lets C modules find Lua's own functions. */
  public static void shareSymbols() {
    try (Lua54 lua = new Lua54()) {
      lua.getLuaNatives().loadAsGlobal();
    }
  }
}
