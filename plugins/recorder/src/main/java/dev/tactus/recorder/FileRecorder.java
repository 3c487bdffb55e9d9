package dev.tactus.recorder;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.PluginContext;
import dev.tactus.spi.admin.Copyable;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/** The default journal: a file for each match, in {@code <data_dir>/records}. */
@Extension
public final class FileRecorder implements Journal, Copyable {
  private final Settings settings;
  private final Logger log;
  private volatile @Nullable FileJournal journal;
  private volatile @Nullable RecordFolder externalFolder;
  private volatile @Nullable Retention retention;
  private volatile @Nullable RecordServer server;

  /** Reads the settings, and touches no file. */
  public FileRecorder(PluginContext plugin) {
    this(plugin.config(Settings.class), plugin.log());
  }

  FileRecorder(Settings settings, Logger log) {
    this.settings = settings;
    this.log = log;
  }

  @Override
  public String name() {
    return "file";
  }

  @Override
  public void open(Setup setup) throws IOException {
    Path root = setup.dataDir().resolve("records");
    RecordFolder own = new RecordFolder(root, settings.sync(), setup.clock());
    RecordFolder external =
        new RecordFolder(root.resolve("external"), settings.sync(), setup.clock());
    externalFolder = external;
    FinishedIndex index = new FinishedIndex(own, setup);
    ThrottledLog trouble = new ThrottledLog(log, Level.ERROR, setup.clock());
    journal = new FileJournal(own, index, settings.maxOpenFiles(), setup, trouble);
    if (settings.server().enabled()) {
      serve(external, setup);
    }
    retention = new Retention(settings.keep(), List.of(own, external), index, setup, log);
    retention.start();
  }

  private void serve(RecordFolder folder, Setup setup) throws IOException {
    if (!setup.hasRecordRole()) {
      log.info("The record server stays off, since this node hasn't the role record");
      return;
    }
    ExternalRecords records =
        new ExternalRecords(folder, settings.server().maxOpenFiles(), setup, log);
    server = new RecordServer(settings.server(), records, setup.clock(), log);
    server.start();
  }

  @Override
  public CompletionStage<Void> append(long gameId, List<Frame> frames, boolean sync) {
    return journal().writer().append(gameId, frames, sync);
  }

  @Override
  public CompletionStage<Void> finish(long gameId, String name) {
    return journal().writer().finish(gameId, name);
  }

  @Override
  public CompletionStage<Void> roll(long gameId, String name, Frame last, List<Frame> first) {
    return journal().writer().roll(gameId, name, last, first);
  }

  @Override
  public List<Long> unfinished() throws IOException {
    return journal().unfinished();
  }

  @Override
  public Frames read(long gameId) throws IOException {
    return journal().read(gameId);
  }

  @Override
  public void resume(long gameId, long position) throws IOException {
    journal().resume(gameId, position);
  }

  @Override
  public String setAside(long gameId) throws IOException {
    return journal().setAside(gameId).toString();
  }

  @Override
  public void forEachStart(Consumer<Frame> action) throws IOException {
    journal().forEachStart(action);
  }

  @Override
  public List<Path> finishedFiles() throws IOException {
    return journal().finished();
  }

  /** Other programs' records needn't agree with the store, so they can be copied later. */
  @Override
  public Copy cut(Runnable meanwhile) throws IOException {
    FolderCopy own = journal().cut(meanwhile);
    return new Copy() {
      @Override
      public void writeTo(Sink archive) throws IOException {
        own.writeTo(archive);
        try (FolderCopy others = new FolderCopy(requireNonNull(externalFolder))) {
          others.writeTo(archive);
        }
      }

      @Override
      public void close() {
        own.close();
      }
    };
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
    if (retention != null) {
      retention.stop();
    }
    if (journal != null) {
      journal.writer().close();
    }
  }

  private FileJournal journal() {
    return requireNonNull(journal, "the recorder was never opened");
  }
}
