/**
 * The kinds of room that plugins declare, and the older builds that records name. Its methods may
 * block, and are safe on any thread.
 */
@NullMarked
package dev.tactus.core.build;

import org.jspecify.annotations.NullMarked;
