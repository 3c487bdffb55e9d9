package dev.tactus.store.contract;

import dev.tactus.spi.cluster.SharedJournal;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Nested;

/**
 * Extend it in a test to hold a {@link SharedJournal}, its owner table and its directory to the
 * contract.
 */
public abstract class SharedJournalContract {
  /**
   * Opens one node's journal, which the test then joins and closes. Each test begins with no data,
   * and all the journals that it opens share their data.
   */
  protected abstract SharedJournal openJournal() throws IOException;

  /**
   * Makes leases, bars, names and files older by this much, without waiting. The tests leave
   * margins of half a minute, so real time may pass as well.
   */
  protected abstract void letTimePass(Duration time);

  /**
   * Does to a journal what the death of its process would, and returns once the table can tell.
   *
   * @param node the name under which it has last acquired a lease
   */
  protected abstract void kill(SharedJournal journal, String node);

  @Nested
  public final class Matches extends MatchChecks {
    Matches() {
      super(SharedJournalContract.this);
    }
  }

  @Nested
  public final class Owners extends OwnerChecks {
    Owners() {
      super(SharedJournalContract.this);
    }
  }

  @Nested
  public final class Leases extends LeaseChecks {
    Leases() {
      super(SharedJournalContract.this);
    }
  }

  @Nested
  public final class Directory extends DirectoryChecks {
    Directory() {
      super(SharedJournalContract.this);
    }
  }
}
