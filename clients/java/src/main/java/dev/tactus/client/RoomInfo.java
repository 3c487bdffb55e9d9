package dev.tactus.client;

import com.fasterxml.jackson.databind.JsonNode;

/** What the server says of a room in a join's reply and at a login. */
record RoomInfo(String id, String kind, int tickHertz, int syncEvery, boolean playback) {
  static RoomInfo of(String id, JsonNode fields) {
    return new RoomInfo(
        id,
        fields.path("kind").asText(),
        fields.path("tick_hertz").asInt(),
        fields.path("sync_every").asInt(1),
        fields.path("playback").asBoolean());
  }
}
