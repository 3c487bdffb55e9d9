/** The matchmaker: one service, on whose turn everything here runs. */
@NullMarked
package dev.tactus.matchmaker;

import org.jspecify.annotations.NullMarked;
