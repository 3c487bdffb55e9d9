package dev.tactus.core.config;

import java.time.Duration;

/** The section {@code limits}. */
public record Limits(
    int maxFrameBytes,
    int messagesPerSecond,
    int requestsInFlight,
    Duration requestTimeout,
    int connections,
    int connectionsPerAddress,
    Duration idleTimeout,
    Duration loginTimeout,
    int maxUnreadBytes,
    long maxBufferedBytes,
    long downloadBytesPerSecond,
    int mailbox,
    int maxFetchBytes,
    int rooms,
    int roomsPerPlayer,
    int playbacks,
    int maxRoomMessageBytes) {

  public Limits {
    Range.check("max_frame_bytes", maxFrameBytes, 1, 64 << 20);
    Range.atLeast("messages_per_second", messagesPerSecond, 0);
    Range.atLeast("requests_in_flight", requestsInFlight, 1);
    Range.positive("request_timeout", requestTimeout);
    Range.atLeast("connections", connections, 1);
    Range.atLeast("connections_per_address", connectionsPerAddress, 1);
    Range.positive("idle_timeout", idleTimeout);
    Range.positive("login_timeout", loginTimeout);
    Range.atLeast("max_unread_bytes", maxUnreadBytes, 1);
    Range.atLeast("max_buffered_bytes", maxBufferedBytes, 0);
    Range.atLeast("download_bytes_per_second", downloadBytesPerSecond, 0);
    Range.atLeast("mailbox", mailbox, 1);
    Range.atLeast("rooms", rooms, 1);
    Range.atLeast("rooms_per_player", roomsPerPlayer, 1);
    Range.atLeast("playbacks", playbacks, 0);
    Range.atLeast("max_room_message_bytes", maxRoomMessageBytes, 1);
    Range.atLeast("max_fetch_bytes", maxFetchBytes, 1);
  }
}
