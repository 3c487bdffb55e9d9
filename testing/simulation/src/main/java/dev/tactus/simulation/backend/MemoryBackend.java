package dev.tactus.simulation.backend;

import dev.tactus.spi.cluster.OwnerTable.Owner;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.store.FencedStore;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The data that a simulated cluster's nodes share, and the source of each node's clients. */
public final class MemoryBackend {
  private final InstantSource clock;
  private final List<Consumer<StoreWrite>> listeners = new ArrayList<>();
  private final OwnerData owners = new OwnerData();
  private final JournalData journal = new JournalData(owners);
  private final StoreData store =
      new StoreData(write -> listeners.forEach(listener -> listener.accept(write)));
  private final LeaseData leases;
  private final DirectoryData directory;

  /**
   * The clock times leases and the directory. A store's lifetimes follow the clock it is opened
   * with.
   */
  public MemoryBackend(InstantSource clock) {
    this.clock = clock;
    this.leases = new LeaseData(clock);
    this.directory = new DirectoryData(clock);
  }

  /** One node's journal, with its owner table and directory. It works without being opened. */
  public SharedJournal journal(Transport transport) {
    Connection connection = Connection.forJournal(transport);
    MatchWriters writers = new MatchWriters(connection, journal);
    return new MemoryJournal(
        connection,
        journal,
        writers,
        new MemoryOwnerTable(connection, owners, leases, journal, writers),
        new MemoryDirectory(connection, directory));
  }

  /** One node's store. Until it is opened, it uses this backend's clock. */
  public FencedStore store(Transport transport) {
    return new MemoryStore(Connection.forStore(transport), store, clock);
  }

  /** A copy of all the owner table's keys, running matches included, in order. */
  public Map<String, Owner> owners() {
    return owners.allOwners();
  }

  /** The name under which the node with this server id has its lease. */
  public Optional<String> leaseHolder(int serverId) {
    return leases.holder(serverId);
  }

  /** The ids of all matches that have ever had a frame in the journal. */
  public List<Long> matches() {
    return journal.all();
  }

  /** A copy of all the subscribers and their versions, by key, in order. */
  public Map<String, Map<String, Long>> subscribers() {
    return owners.allSubscribers();
  }

  /**
   * Adds a listener for the store's writes. It runs inside the operation, just after the write, and
   * so must not throw. It doesn't hear a write that was refused, or a repeat that changed nothing.
   */
  public void onStoreWrite(Consumer<StoreWrite> listener) {
    listeners.add(listener);
  }
}
