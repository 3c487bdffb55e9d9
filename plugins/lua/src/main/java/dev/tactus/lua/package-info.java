/**
 * Services and rooms in Lua. Each has a VM of its own, which runs on its turn; what they share is
 * in the {@link dev.tactus.lua.LuaEnvironment}, which is safe on any thread. The Lua side is in the
 * jar's {@code lua} folder.
 */
@NullMarked
package dev.tactus.lua;

import org.jspecify.annotations.NullMarked;
