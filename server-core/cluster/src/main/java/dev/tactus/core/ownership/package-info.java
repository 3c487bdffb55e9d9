/**
 * One owner for each key: this node's lease, and its claims in the owner table. Nothing here
 * blocks, and all is safe on any thread.
 */
@NullMarked
package dev.tactus.core.ownership;

import org.jspecify.annotations.NullMarked;
