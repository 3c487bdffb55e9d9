/** The node's log. Any thread may log, and one thread writes, so slow output blocks nobody. */
@NullMarked
package dev.tactus.core.log;

import org.jspecify.annotations.NullMarked;
