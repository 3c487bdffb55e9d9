/**
 * Where players are in a cluster. A player's gate owns their key in the owner table, and tells only
 * the nodes that follow them. Nothing here blocks, and all is safe on any thread.
 */
@NullMarked
package dev.tactus.core.presence;

import org.jspecify.annotations.NullMarked;
