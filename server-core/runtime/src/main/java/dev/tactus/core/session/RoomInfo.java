package dev.tactus.core.session;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * What a client is told of a room when it enters, and at each login. It never changes, even if the
 * match goes on at another node or in another build.
 *
 * @param room the room's id
 * @param playback whether it shows a recorded match of this kind
 */
public record RoomInfo(
    String room,
    String kind,
    @JsonProperty("tick_hertz") int tickHertz,
    @JsonProperty("sync_every") int syncEvery,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean playback) {}
