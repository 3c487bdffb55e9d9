package dev.tactus.simulation.client;

import com.fasterxml.jackson.databind.JsonNode;

/** A request's answer. {@code reason} is empty if it has succeeded. */
public record Reply(int code, String reason, JsonNode data) {
  public boolean isOk() {
    return code == 200;
  }
}
