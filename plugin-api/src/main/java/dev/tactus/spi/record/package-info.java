/** Record files, and the extension point for keeping matches' records. */
@NullMarked
package dev.tactus.spi.record;

import org.jspecify.annotations.NullMarked;
