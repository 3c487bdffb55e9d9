/**
 * The matchmaker. A request goes from {@code MatchmakerRoutes}, which runs on each game node, to
 * the keyed {@code PlayerIndex} of its player, and on to the keyed {@code KindQueue} of its kind.
 * The other classes belong to one queue, and run on its turn.
 */
@NullMarked
package dev.tactus.matchmaker;

import org.jspecify.annotations.NullMarked;
