package dev.tactus.api.match;

import dev.tactus.api.Player;
import java.time.Duration;

/**
 * A player who wants a match.
 *
 * @param window how far from its own rating the built-in rule would now look
 */
public record Ticket(Player player, Terms terms, Duration waited, double window) {}
