/**
 * The node's tick and its load. A tick begins on the timer thread, its hooks run on their services'
 * turns, and it ends on whichever worker returns from the last of them.
 */
@NullMarked
package dev.tactus.core.tick;

import org.jspecify.annotations.NullMarked;
