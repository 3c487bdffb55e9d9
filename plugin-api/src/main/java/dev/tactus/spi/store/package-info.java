/**
 * What a database implements to be the store. Values are JSON text, which it needn't understand.
 */
@NullMarked
package dev.tactus.spi.store;

import org.jspecify.annotations.NullMarked;
