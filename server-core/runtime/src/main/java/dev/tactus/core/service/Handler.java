package dev.tactus.core.service;

import dev.tactus.api.service.Call;
import dev.tactus.core.value.DataType;
import java.util.function.Consumer;

/** A handler for other services' messages, with the type that it reads them as. */
record Handler<T>(String method, DataType<T> dataType, Consumer<Call<T>> code) {}
