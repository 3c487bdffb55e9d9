/**
 * A real-time game: ships grab gems, and ram or shoot each other to knock them loose. The rules run
 * on their room's turn, and the leaderboard on its service's. The page is in the jar's {@code web}
 * folder.
 */
@NullMarked
package dev.tactus.example.arena;

import org.jspecify.annotations.NullMarked;
