package dev.tactus.console;

import dev.tactus.api.PluginContext;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.nio.file.FileSystemException;
import java.util.concurrent.CompletableFuture;

/**
 * A node's console. It owns the port, and runs the operations that any node's console asks of this
 * node.
 */
final class Console implements Service {
  private final PluginContext plugin;
  private final CompletableFuture<Listener> listener = new CompletableFuture<>();

  Console(ServiceContext context, Settings settings) {
    plugin = context.plugin();
    // This runs in the background, so that the boot waits neither for the conf's JSON nor for the
    // HTTP server.
    new Thread(() -> start(context, settings), "console").start();
  }

  private void start(ServiceContext context, Settings settings) {
    int self = plugin.platform().conf().path("server").path("id").asInt();
    Audit audit = new Audit(plugin.log());
    if (context.post(() -> serveOperations(context, self, audit))) {
      open(settings, new Api(plugin, new OperationRouter(context, self), audit));
    }
  }

  private static void serveOperations(ServiceContext context, int self, Audit audit) {
    LocalNode node = new LocalNode(context, self);
    context.register(OperationRouter.nameOf(self));
    context.on(
        OperationRouter.METHOD,
        OperationRouter.Order.class,
        call -> {
          OperationRouter.Order order = call.data();
          Operation operation =
              Operation.named(order.operation())
                  .orElseThrow(
                      () ->
                          new TactusException(
                              501, "older_node", "this node can't " + order.operation()));
          Arguments arguments = new Arguments(order.arguments());
          if (order.from() != self) {
            audit.asked("The console of node " + order.from(), operation, arguments);
          }
          call.replyWith(node.perform(operation, arguments));
        });
  }

  private void open(Settings settings, Api api) {
    try {
      ConsoleFiles files = new ConsoleFiles(plugin.dataDir());
      files.withdraw();
      Guard guard = new Guard(files.keepToken(), settings.hosts());
      Listener opened = new Listener(settings, new Site(plugin, guard, api));
      listener.complete(opened);
      files.publish(opened.address());
      plugin
          .log()
          .info(
              "The console is at {}; `tactus admin url` prints a link that signs in",
              opened.address());
    } catch (IOException | UncheckedIOException failure) {
      plugin
          .log()
          .error(
              "The console can't open on {}:{}, and the node runs without it: {}{}",
              settings.bind(),
              settings.port(),
              failure instanceof FileSystemException ? failure.toString() : failure.getMessage(),
              failure instanceof BindException
                  ? ". Change plugins.console.port (0 takes a free one) or plugins.console.bind."
                  : "");
    }
  }

  @Override
  public void onStop() {
    listener.thenAccept(Listener::close);
  }
}
