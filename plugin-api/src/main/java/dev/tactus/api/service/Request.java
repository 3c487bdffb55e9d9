package dev.tactus.api.service;

import dev.tactus.api.RequestFilter;

/** A client's message to a route. Only Tactus implements it. */
public interface Request<T> extends Call<T>, RequestFilter.Incoming {}
