/**
 * The node's log. Any thread may log. A dedicated thread does the writing, so slow output blocks
 * nobody.
 */
@NullMarked
package dev.tactus.core.log;

import org.jspecify.annotations.NullMarked;
