/**
 * Modules that plugins add to Lua. Their functions run on the turn of the service that calls them.
 */
@NullMarked
package dev.tactus.spi.lua;

import org.jspecify.annotations.NullMarked;
