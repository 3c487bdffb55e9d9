/**
 * The game that a simulated cluster runs, and the checks on what it does. All of it runs on one
 * thread.
 */
@NullMarked
package dev.tactus.simulation.game;

import org.jspecify.annotations.NullMarked;
