/**
 * A cluster's journal, owner table, directory and store in memory, for a deterministic simulation.
 *
 * <p>The classes named {@code ...Data} are what all nodes share, and only an operation that a
 * {@link dev.tactus.simulation.backend.Transport} runs touches them. The other classes are one
 * node's clients. Everything runs on the simulation's one thread. Nothing here uses chance, the
 * wall clock, or an order that could differ between runs.
 */
@NullMarked
package dev.tactus.simulation.backend;

import org.jspecify.annotations.NullMarked;
