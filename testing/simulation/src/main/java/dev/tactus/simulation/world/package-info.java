/**
 * What nodes run on in a simulation: time, processes, the network and the way to Redis. All of it
 * runs on one thread.
 */
@NullMarked
package dev.tactus.simulation.world;

import org.jspecify.annotations.NullMarked;
