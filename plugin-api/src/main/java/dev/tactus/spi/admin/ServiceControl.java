package dev.tactus.spi.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Provided;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** This node's services. An unknown handle fails with 404. See {@link NodeControl}. */
@Provided
public interface ServiceControl {
  /** How a list of services is sorted. */
  @Provided
  enum Order {
    /** The oldest first. */
    HANDLE,
    /** The longest mailbox first. */
    MAILBOX,
    /** The busiest first. */
    CPU
  }

  /**
   * A service.
   *
   * @param name its plugin and type, as in {@code shop/cart}, and then any {@link
   *     Inspectable#title}
   * @param cpuMillis how long it has held a worker, by sampling
   * @param memoryBytes see {@link Inspectable#memoryBytes}; -1 if it doesn't say, or not in time
   */
  @Provided
  record Entry(long handle, String name, int mailbox, long cpuMillis, long memoryBytes) {}

  /** Some services, and how many fit the filter in all. */
  @Provided
  record Page(List<Entry> services, int total) {}

  /**
   * A service, with what it {@linkplain Inspectable#describe says} of itself.
   *
   * @param answered false if the service didn't answer within a second
   */
  @Provided
  record Details(Entry service, boolean answered, JsonNode description) {}

  /** The first services whose plugin and type contain {@code filter}. */
  CompletionStage<Page> list(String filter, Order order, int limit);

  /** Asks a service about itself. */
  CompletionStage<Details> inspect(long handle);

  /**
   * Ends a service when its current callback returns; what waits in its mailbox fails with 503.
   * Fails with 409 for a room, a lobby or one of the node's own, and with 504 if the callback goes
   * on for five seconds more.
   */
  CompletionStage<Void> kill(long handle);
}
