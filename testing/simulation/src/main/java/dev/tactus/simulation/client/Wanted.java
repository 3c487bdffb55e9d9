package dev.tactus.simulation.client;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tactus.simulation.game.TestGame;

/** The data of a request to make a room, or to join any that fits. */
public record Wanted(
    String kind, TestGame.Options options, @JsonProperty("private") boolean isPrivate) {}
