package dev.tactus.client;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The requests that are unsent or unanswered, in the order they were made. */
final class Requests {
  private static final int KEYS_A_SEAT_REMEMBERS = 64;

  private final Loop loop;
  private final Codec codec;
  private final Duration requestTimeout;
  private final Duration silenceTimeout;
  private final int maxFrameBytes;
  private final int maxPending;
  private final Semaphore places;
  private final AtomicInteger lastIndex = new AtomicInteger();
  private final Map<Integer, Request<?>> pending = new LinkedHashMap<>();

  Requests(Loop loop, Options options, int maxFrameBytes) {
    this.loop = loop;
    this.codec = options.codec;
    this.requestTimeout = options.requestTimeout;
    this.silenceTimeout = options.silenceTimeout;
    this.maxFrameBytes = maxFrameBytes;
    this.maxPending = options.maxPending;
    this.places = new Semaphore(maxPending);
  }

  /** Encodes a request and takes a place for it, or else fails it. Safe on any thread. */
  <T> Request<T> make(Outgoing message, Request.Kind kind, Function<Data, T> onReply) {
    int index = lastIndex.updateAndGet(last -> last % Integer.MAX_VALUE + 1);
    byte[] frame = codec.encode(message, kind == Request.Kind.ONE_WAY ? 0 : index);
    Request<T> request = new Request<>(index, frame, kind, message.room(), onReply);
    if (frame.length > maxFrameBytes) {
      String why = "The message has %d bytes, and the limit is %d.";
      request.result.completeExceptionally(
          new ClientException(400, "too_large", why.formatted(frame.length, maxFrameBytes)));
    } else if (kind != Request.Kind.CONTROL && !places.tryAcquire()) {
      request.result.completeExceptionally(
          new ClientException(
              429, "too_many_pending", maxPending + " messages are pending already."));
    }
    return request;
  }

  /** Starts a request's time, and sends it if there is a transport to send it on. */
  void add(Request<?> request, @Nullable Transport transport) {
    pending.put(request.index, request);
    if (transport == null || request.kind != Request.Kind.ONE_WAY) {
      Duration timeout = request.kind == Request.Kind.CONTROL ? silenceTimeout : requestTimeout;
      request.deadline = loop.after(timeout, () -> expire(request, timeout));
    }
    if (transport != null) {
      send(request, transport);
    }
  }

  void sendWaiting(Transport transport) {
    pending.values().stream()
        .filter(request -> !request.sent)
        .toList()
        .forEach(request -> send(request, transport));
  }

  private void send(Request<?> request, Transport transport) {
    if (request.result.isCancelled()) {
      remove(request);
    } else if (request.kind != Request.Kind.CONTROL && !transport.hasRoomFor(request.frame)) {
      fail(request, new ClientException(503, "congested", "8 MiB are waiting to be written."));
    } else {
      request.sent = true;
      transport.send(request.frame);
      if (request.kind == Request.Kind.ONE_WAY) {
        remove(request);
      }
    }
  }

  /** An answer that comes after its request's deadline is dropped. */
  void settle(Incoming answer) {
    Request<?> request = pending.get(answer.index());
    if (request == null) {
      return;
    }
    if (answer.isReply()) {
      remove(request);
      request.answer(answer.data());
    } else {
      fail(request, answer.failure());
    }
  }

  /** Keeps what is safe to send on the next connection, and fails the rest. */
  void onConnectionLost(ClientException why) {
    Map<String, Deque<Request<?>>> keyedByRoom = new HashMap<>();
    for (Request<?> request : List.copyOf(pending.values())) {
      if (request.sent && request.kind != Request.Kind.KEYED) {
        fail(request, why);
      } else if (request.sent && request.room != null) {
        Deque<Request<?>> keyed =
            keyedByRoom.computeIfAbsent(request.room, room -> new ArrayDeque<>());
        keyed.add(request);
        if (keyed.size() > KEYS_A_SEAT_REMEMBERS) {
          // The room may have applied it and forgotten its key.
          fail(keyed.remove(), why);
        }
      }
      request.sent = false;
    }
  }

  void failAll(ClientException why) {
    List.copyOf(pending.values()).forEach(request -> fail(request, why));
  }

  private void expire(Request<?> request, Duration timeout) {
    String why = "No reply in " + timeout.toMillis() + " ms. The request may have been applied.";
    fail(request, new ClientException(504, "timeout", why));
  }

  private void fail(Request<?> request, ClientException why) {
    remove(request);
    request.result.completeExceptionally(why);
  }

  private void remove(Request<?> request) {
    request.deadline.cancel();
    if (pending.remove(request.index) != null && request.kind != Request.Kind.CONTROL) {
      places.release();
    }
  }
}
