package dev.tactus.core.failover;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.core.build.KindCatalog;
import dev.tactus.core.journal.Build;
import dev.tactus.core.link.Signer;
import dev.tactus.core.match.Kind;
import dev.tactus.core.plugin.BuildFolder;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.PluginListener;
import dev.tactus.core.recovery.BuildOrder;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.value.Sha256;
import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.pf4j.DefaultVersionManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The jars and assets of running matches, in the cluster's directory. They are code that a node
 * will run, so each is signed with the cluster's secret. Its methods block.
 */
public final class SharedBuilds implements PluginListener, BuildOrder {
  private static final Logger LOG = LoggerFactory.getLogger("plugins");

  /** How long a build stays after the last node that ran it has said so, which they do each day. */
  private static final Duration LIFETIME = Duration.ofDays(30);

  private static final Duration RENEWAL = Duration.ofDays(1);
  private static final int SIGNATURE_BYTES = 32;
  private static final int MOST_BYTES = (256 << 20) - SIGNATURE_BYTES;
  private static final String PURPOSE = "build";

  private final BuildFolder folder;
  private final ClusterDirectory directory;
  private final Signer signer;
  private final KindCatalog catalog;
  private final Scheduler clock;

  public SharedBuilds(
      BuildFolder folder,
      KindCatalog catalog,
      ClusterDirectory directory,
      Signer signer,
      Scheduler clock) {
    this.folder = folder;
    this.catalog = catalog;
    this.clock = clock;
    this.directory = directory;
    this.signer = signer;
  }

  private record Item(String hash, String suffix) {
    String name() {
      return hash + suffix;
    }
  }

  /** Scripts have no jar to keep. */
  private static List<Item> itemsOf(Build build) {
    return Stream.concat(
            build.getPluginsList().stream()
                .map(plugin -> new Item(plugin.getHash(), BuildFolder.JAR)),
            build.getAssetsMap().values().stream().map(hash -> new Item(hash, BuildFolder.ASSET)))
        .filter(item -> !item.hash().isEmpty())
        .toList();
  }

  /** A new generation's builds are shared before any room runs on it. */
  @Override
  public void beforeServing(Generation plugin) throws IOException {
    for (Kind kind : catalog.declared().of(plugin)) {
      publish(kind.build());
    }
  }

  public void publishAll() throws IOException {
    for (Build build : catalog.buildsInUse()) {
      publish(build);
    }
  }

  /** The newer build has the higher {@code Plugin-Version}, or else was first shared later. */
  @Override
  public boolean isUpgrade(Kind recorded, Kind current) throws IOException {
    int order =
        new DefaultVersionManager().compareVersions(versionOf(current), versionOf(recorded));
    return order != 0
        ? order > 0
        : firstShared(current.build()).orElse(Long.MAX_VALUE)
            >= firstShared(recorded.build()).orElse(0);
  }

  private static String versionOf(Kind kind) {
    return ((Generation) kind.plugin()).descriptor().getVersion();
  }

  private OptionalLong firstShared(Build build) throws IOException {
    String millis = directory.get(nameOf(build));
    return millis.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(millis));
  }

  private static String nameOf(Build build) {
    return "shared:" + Sha256.hex(build.toByteArray());
  }

  /** Puts there what is missing, or hasn't been renewed for a day. */
  void publish(Build build) throws IOException {
    if (directory.get("fresh:" + nameOf(build)).isEmpty()) {
      directory.lease(
          nameOf(build),
          Long.toString(firstShared(build).orElse(clock.now().toEpochMilli())),
          LIFETIME);
      directory.lease("fresh:" + nameOf(build), "yes", RENEWAL);
    }
    for (Item item : itemsOf(build)) {
      String mark = "fresh:" + item.name();
      if (directory.get(mark).isEmpty() && publish(item)) {
        directory.lease(mark, "yes", RENEWAL);
      }
    }
  }

  /** Returns whether that is done with until the next renewal. */
  private boolean publish(Item item) throws IOException {
    // The directory's own refusal would keep the builds that follow from being shared.
    if (folder.sizeOf(item.hash(), item.suffix()) > MOST_BYTES) {
      LOG.error(
          "The build {} is over 256 MiB and isn't shared: only a node that has it can take its"
              + " matches over",
          item.name());
      return true;
    }
    Optional<Path> file = folder.find(item.hash(), item.suffix());
    if (file.isPresent()) {
      ByteString content = UnsafeByteOperations.unsafeWrap(Files.readAllBytes(file.get()));
      directory.putFile(
          item.name(), signer.sign(PURPOSE, content).concat(content).toByteArray(), LIFETIME);
    }
    return file.isPresent();
  }

  /** Brings what this node lacks. What isn't there, or isn't signed, it goes on lacking. */
  public synchronized void fetch(Build build) {
    try {
      for (Item item : itemsOf(build)) {
        if (!folder.has(item.hash(), item.suffix())) {
          fetch(item);
        }
      }
    } catch (IOException away) {
      throw new UncheckedIOException(away);
    }
  }

  private void fetch(Item item) throws IOException {
    ByteString signed =
        directory.file(item.name()).map(UnsafeByteOperations::unsafeWrap).orElse(ByteString.EMPTY);
    int split = Math.min(SIGNATURE_BYTES, signed.size());
    if (signer.hasSigned(PURPOSE, signed.substring(split), signed.substring(0, split))) {
      folder.keep(signed.substring(split).toByteArray(), item.suffix());
    } else {
      LOG.error(
          "The build {} is {}",
          item.name(),
          signed.isEmpty()
              ? "not in the cluster's directory"
              : "not signed with this cluster's secret");
    }
  }
}
