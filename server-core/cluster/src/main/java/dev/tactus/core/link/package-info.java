/**
 * The links between nodes, who is on them, and what each node has. What arrives is handled on a
 * network thread, and must not block.
 */
@NullMarked
package dev.tactus.core.link;

import org.jspecify.annotations.NullMarked;
