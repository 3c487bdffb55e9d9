package dev.tactus.core.cli;

import dev.tactus.client.Codec;
import dev.tactus.client.Framing;
import dev.tactus.client.Options;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.load.Script;
import dev.tactus.core.load.Target;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The flags that say where bots connect, and how. */
final class TargetOptions {
  @Option(
      names = "--address",
      paramLabel = "ADDRESS",
      description = "HOST:PORT for TCP, ws://HOST:PORT/ws or wss://... Default: 127.0.0.1:15888.")
  private String address = "127.0.0.1:15888";

  @Option(
      names = "--codec",
      paramLabel = "CODEC",
      description = "The listener's: json (the default) or protobuf.")
  private Codec codec = Codec.JSON;

  @Option(
      names = "--framing",
      paramLabel = "FRAMING",
      description = "A TCP listener's: pack (the default) or be16.")
  private Framing framing = Framing.PACK;

  @Option(
      names = "--pack-flag",
      paramLabel = "N",
      description = "A TCP listener's pack_flag. Default: 0.")
  private int packFlag;

  Target target() {
    if (packFlag < 0 || packFlag > 1023) {
      throw new ConfException("--pack-flag must be from 0 to 1023, not " + packFlag);
    }
    Options options =
        new Options().codec(codec).framing(framing).packFlag(packFlag).maxFrameBytes(4 << 20);
    return new Target(uri(), options, packFlag);
  }

  /** Refuses a record whose messages can't go to such a listener. */
  void check(Script script, Path file) {
    if (script.isForeign() && !(uri().getScheme().equals("tcp") && framing == Framing.PACK)) {
      throw new ConfException(
          file + " is another program's record, which goes only over TCP with pack framing");
    }
    if (script.hasProtobuf() && codec != Codec.PROTOBUF) {
      throw new ConfException(
          file
              + " has protobuf messages: give --codec protobuf, and the --address of such a listener");
    }
  }

  private URI uri() {
    try {
      URI uri = new URI(address.contains("://") ? address : "tcp://" + address);
      boolean isKnown =
          "tcp".equals(uri.getScheme())
              ? uri.getPort() > 0
              : "ws".equals(uri.getScheme()) || "wss".equals(uri.getScheme());
      if (isKnown && uri.getHost() != null && uri.getPort() <= 65_535) {
        return uri;
      }
    } catch (URISyntaxException ignored) {
      // The message below is more helpful than this exception's.
    }
    throw new ConfException(
        "--address must be HOST:PORT, ws://HOST:PORT/ws or wss://HOST:PORT/ws, not " + address);
  }
}
