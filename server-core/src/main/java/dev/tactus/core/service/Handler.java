package dev.tactus.core.service;

import dev.tactus.api.service.Call;
import dev.tactus.core.value.DataType;
import dev.tactus.core.value.Payload;
import java.util.function.Consumer;

/** A handler for other services' messages, with the type that it reads them as. */
record Handler<T>(DataType<T> dataType, Consumer<Call<T>> code) {
  void handle(Inquiry inquiry, Payload payload) {
    code.accept(inquiry.asCall(dataType.read(payload)));
  }
}
