/**
 * How a game controls matchmaking. Its functions run on the turn of the game's own service, which
 * the matchmaker reaches by ordinary calls.
 */
@NullMarked
package dev.tactus.api.matchmaker;

import org.jspecify.annotations.NullMarked;
