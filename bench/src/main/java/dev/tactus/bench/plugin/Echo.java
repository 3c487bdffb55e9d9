package dev.tactus.bench.plugin;

import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;

/** Answers each request with its own data, read into a record and written out again. */
public final class Echo implements Service {
  public static final int TYPE = 2900;
  public static final int ACTION = 1;

  public record Note(int number, String text) {}

  Echo(ServiceContext context) {
    context.publicRoute(TYPE, ACTION, Note.class, request -> request.reply(request.data()));
    context.on("echo", Note.class, call -> call.reply(call.data()));
  }
}
