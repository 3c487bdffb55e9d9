package dev.tactus.core.cli;

import dev.tactus.core.config.Conf;
import dev.tactus.core.link.TcpTls;
import dev.tactus.core.net.DatagramEndpoint;
import dev.tactus.core.net.Endpoint;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.store.Stores;
import dev.tactus.spi.record.Recorder;
import dev.tactus.spi.store.StoreBackend;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Framing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "check", description = "Validates the conf against the plugins, and lists them.")
final class CheckCommand implements Callable<Integer> {
  @Mixin private ConfOptions options = new ConfOptions();
  private final Terminal terminal;

  CheckCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Conf conf = terminal.configure(options);
    try (Plugins plugins = terminal.loadAsNode(conf, false)) {
      List<String> addresses = new ArrayList<>();
      Endpoint.resolve(conf, plugins.extensions(Codec.class), plugins.extensions(Framing.class))
          .forEach(endpoint -> addresses.add(endpoint.describe(endpoint.conf().port())));
      DatagramEndpoint.resolve(conf)
          .forEach(endpoint -> addresses.add(endpoint.describe(endpoint.port())));
      if (conf.cluster() != null) {
        TcpTls unused = new TcpTls(conf.cluster().tls());
      }
      Recorders.choose(conf, plugins.extensions(Recorder.class));
      Stores.check(conf, plugins.extensions(StoreBackend.class));
      terminal.flushLog();
      terminal.out().print(Banner.plugins(plugins) + Banner.listeners(addresses));
      if (!plugins.faults().isEmpty()) {
        terminal.out().println("The conf is valid, but not every jar can load.");
        return Main.FAULT;
      }
      terminal.out().println("The conf is valid.");
      return 0;
    }
  }
}
