package dev.tactus.core.session;

import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.value.DataType;
import java.util.function.Consumer;

/**
 * One type and action, and the service that answers it.
 *
 * @param entrance queues a request for the service, or rejects it
 * @param isRelay whether it only forwards requests to the node that checks and answers them
 */
public record Route<T>(
    int type,
    int action,
    boolean needsLogin,
    DataType<T> dataType,
    ServiceCell service,
    Consumer<Message> entrance,
    Consumer<? super ClientRequest<T>> handler,
    RequestCounts.OfRoute counts,
    boolean isRelay) {
  @Override
  public String toString() {
    return type + "/" + action;
  }
}
