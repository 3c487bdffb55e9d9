package dev.tactus.store.contract;

import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.SharedJournal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;

/** What the checks of a shared journal have in common: nodes that open when first named. */
abstract class JournalChecks {
  final SharedJournalContract backend;
  private final Map<String, SharedJournal> nodes = new LinkedHashMap<>();

  JournalChecks(SharedJournalContract backend) {
    this.backend = backend;
  }

  @AfterEach
  final void close() {
    nodes.values().forEach(SharedJournal::close);
  }

  /** The journal that has joined under this name. */
  final SharedJournal node(String name) {
    return nodes.computeIfAbsent(name, this::open);
  }

  final OwnerTable table(String name) {
    return node(name).ownerTable();
  }

  final SharedJournal ann() {
    return node("ann");
  }

  final SharedJournal bob() {
    return node("bob");
  }

  private SharedJournal open(String name) {
    try {
      SharedJournal journal = backend.openJournal();
      journal.join(name);
      return journal;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
