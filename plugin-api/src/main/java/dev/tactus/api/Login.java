package dev.tactus.api;

import java.util.Map;

/**
 * A login with valid credentials, as a login gate sees it.
 *
 * @param provider who vouches for it, such as {@code guest}
 * @param subject the provider's name for the player
 * @param claims what else the provider says, such as a token's claims
 * @param client the game's version, as the client gives it; empty if it gave none
 */
@Provided
public record Login(
    Player player,
    String provider,
    String subject,
    Map<String, Object> claims,
    String client,
    Connection connection) {}
