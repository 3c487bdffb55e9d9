/**
 * The node's log. Any thread may log; one thread of its own writes, so a slow reader blocks none.
 */
@NullMarked
package dev.tactus.core.log;

import org.jspecify.annotations.NullMarked;
