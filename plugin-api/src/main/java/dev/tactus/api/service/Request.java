package dev.tactus.api.service;

import dev.tactus.api.RequestFilter;
import java.util.Optional;

/** A client's message to a route. Only Tactus implements it. */
public interface Request<T> extends Call<T>, RequestFilter.Incoming {
  /** The envelope's idempotency key, which a client repeats when it sends a request again. */
  Optional<String> key();
}
