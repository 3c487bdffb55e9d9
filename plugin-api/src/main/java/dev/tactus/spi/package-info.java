/**
 * Extension points for infrastructure; games need only {@link dev.tactus.api}. Each one says which
 * thread calls it. An extension's constructor takes nothing or a {@link
 * dev.tactus.api.PluginContext}, and does no I/O.
 */
@NullMarked
package dev.tactus.spi;

import org.jspecify.annotations.NullMarked;
