package dev.tactus.simulation.backend;

import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.GroupId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A write that the store has applied to one group. A score is a change to the player's id in the
 * board's group, an erasure is a list of deletes, and a restored row is a put.
 *
 * @param node null, with term 0, if the client had not been given a writer
 */
public record StoreWrite(@Nullable String node, long term, GroupId group, List<Change> changes) {}
