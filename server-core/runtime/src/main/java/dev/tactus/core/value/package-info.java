/**
 * Encodes, decodes and copies the values that pass between services, plugin generations and
 * clients. Safe on any thread.
 */
@NullMarked
package dev.tactus.core.value;

import org.jspecify.annotations.NullMarked;
