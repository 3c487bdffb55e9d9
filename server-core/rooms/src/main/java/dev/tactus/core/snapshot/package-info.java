/**
 * Saves a game's state as the graph of its objects, and makes them again.
 *
 * <p>Saving goes from objects to nodes ({@code GraphWalker}) to bytes ({@code GraphCodec}), and
 * restoring goes back through {@code GraphBuilder}. A {@code Shape} knows how to take apart and
 * make the objects of one class. No step recurses into the graph, so its depth has no limit. All of
 * it runs on the thread that has the match, and {@code Snapshots} is safe on any thread.
 */
@NullMarked
package dev.tactus.core.snapshot;

import org.jspecify.annotations.NullMarked;
