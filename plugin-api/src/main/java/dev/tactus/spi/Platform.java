package dev.tactus.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Provided;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.admin.PluginControl;
import dev.tactus.spi.net.Tcp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** What infrastructure needs from the node. Safe on any thread. */
@Provided
public interface Platform {
  /**
   * The conf, with durations in milliseconds and no {@linkplain dev.tactus.api.Secret secrets}. Of
   * each plugin it has the settings that the plugin has read.
   */
  JsonNode conf();

  /**
   * All plugins' extensions of this point. Ask once the plugins have loaded, as from a service.
   * When one of those plugins is reloaded, this one is too, so that it can ask again.
   */
  <T> List<T> extensions(Class<T> point);

  /**
   * Has the node wait for {@code step}, for up to a minute, before it is ready. If that fails, the
   * node doesn't start, and the operator sees the failure's message.
   */
  void holdBoot(CompletionStage<?> step);

  /**
   * Says that a part of the plugin has failed, while the rest goes on. If the plugin then starts
   * with fewer login gates than it did the last time, the boot or the reload fails with this cause.
   */
  void reportFailure(String cause);

  /**
   * As {@link #reportFailure}, and ends this service when its current callback returns. Unlike
   * after an {@code exit}, its login gates keep players out. Call it on the service's turn.
   */
  void abort(ServiceContext service, String cause);

  /** Stops the node as SIGTERM would, and has the process exit with this status. */
  void stop(int status);

  /** Serves this folder as it does a jar's {@code web} folder. Call it before the plugin starts. */
  void servePages(Path folder);

  /** TCP listeners and streams for this service. */
  Tcp tcp(ServiceContext owner);

  /**
   * Has the plugin reloaded when a file at or under this path changes, and puts those files in
   * backups. Call it before reading them.
   */
  void reloadOnChange(Path path);

  /**
   * As {@link #reloadOnChange}, and gives what {@code reader} makes of the files. The node keeps
   * that, and after a rollback gives it again in place of calling {@code reader}. Call it while the
   * plugin loads.
   */
  byte[] readDeployed(Path path, FileReader reader) throws IOException;

  /** Reads a file, or a folder as one array. */
  @FunctionalInterface
  interface FileReader {
    /** The content as it is now. */
    byte[] read() throws IOException;
  }

  /** The node's plugins. Ask once the node is ready. */
  PluginControl plugins();

  /** The node's state, services, rooms, players and records. Ask from a service. */
  NodeControl node();
}
